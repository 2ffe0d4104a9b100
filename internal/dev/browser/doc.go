// Package browser tests report.html and observe.html in Chromium. It is a module of its own, so
// that the browser's driver stays out of users' go.mod.
package browser
