// These functions measure a page, for the tests of this module.
var all = (selector, within = document) => [...within.querySelectorAll(selector)];
var box = e => e.getBoundingClientRect();
var shown = selector => all(selector).filter(e => e.checkVisibility());
var sample = e => e.outerHTML.slice(0, 200);

// clipped reports whether some of an element's text lies beside the window, or beside a box around it.
function clipped(e) {
	const range = document.createRange();
	range.selectNodeContents(e);
	const text = box(range);
	for (let around = e; around && text.width > 0; around = around.parentElement) {
		if (text.left < box(around).left - 1 || text.right > box(around).right + 1) return true;
	}
	return false;
}

// faults lists what is wrong with the page, by kind, once all that is collapsed has been opened.
function faults() {
	all("details").forEach(e => e.open = true);
	const root = document.documentElement, print = matchMedia("print").matches;
	const scrolls = e => /auto|scroll/.test(getComputedStyle(e).overflow);
	const ids = all("[id]").map(e => e.id);
	const found = {
		"the page scrolls sideways": root.scrollWidth > root.clientWidth ? [root] : [],
		"clipped": shown("td, th, .index li").filter(clipped),
		"partly hidden": shown(".index, .command").filter(e => e.scrollHeight > e.clientHeight + 1),
		"scroll box without focus or name": shown("main :not(svg *)").filter(e => scrolls(e) && (e.tabIndex < 0 || !e.ariaLabel)),
		"graph without Fit": shown("figure.graph").filter(e => !print && e.querySelector(".scroll").scrollWidth > box(e).width + 1 && !e.querySelector("label").checkVisibility()),
		"active content": all("*").filter(e => e.matches("script, img, iframe, object, embed") || e.getAttributeNames().some(n => n.startsWith("on"))),
		"broken link": all("a[href^='#']").filter(a => !document.getElementById(a.hash.slice(1))),
		"repeated id": all("[id]").filter((e, i) => ids.indexOf(e.id) != i),
		"warning without a link": all("#warnings .warning").filter(e => !e.querySelector("a")),
		"tiny graph": shown("svg.diagram").filter(e => Math.min(box(e).width, box(e).height) < 20),
		"tiny plot": shown(".plot > svg").filter(e => box(e).width < 200),
		"tiny text": shown("svg.diagram text").filter(e => !print && e.getAttribute("font-size") * e.getScreenCTM().a < 10.5),
		"text outside its node": shown("svg.diagram .node").flatMap(node => all("text", node).filter(e => box(e).right > box(node.querySelector("path")).right)),
	};
	return Object.entries(found).flatMap(([kind, elements]) => elements.slice(0, 3).map(e => kind + ": " + sample(e)));
}

// target describes the element that the address points at.
function target() {
	const e = document.querySelector(":target"), b = box(e);
	// What is in a scroll box may be within the window, and yet out of sight.
	const within = [e.closest(".scroll")].filter(Boolean).map(box).concat({left: 0, top: 0, right: innerWidth, bottom: innerHeight});
	return {
		Text: e.textContent,
		InView: e.checkVisibility() && within.every(w => b.top >= w.top - 1 && b.top < w.bottom && b.left >= w.left - 1 && b.left < w.right),
		Highlighted: getComputedStyle(e).outlineStyle != "none",
	};
}

// aim brings a link into view, and returns a point on it. The link is the first that matches a
// selector within an element that has a text.
function aim(around, text, selector) {
	const link = all(around).filter(e => e.textContent.includes(text)).flatMap(e => all(selector, e))[0];
	link.scrollIntoView({block: "center"});
	const line = link.getClientRects()[0];
	return [line.left + line.width / 2, line.top + line.height / 2];
}
