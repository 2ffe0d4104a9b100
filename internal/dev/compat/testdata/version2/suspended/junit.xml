<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mbtrun" tests="3" failures="2" errors="1" time="24.742">
  <testsuite name="example.com/user/kiln" tests="2" failures="2" errors="0" time="77.007" skipped="0">
    <testcase classname="example.com/user/kiln" name="TestFast kiln" time="37.424">
      <failure type="assertion" message="the pots have cracked">--- assertion in example.com/user/kiln TestFast kiln&#xA;kiln/kiln_test.go:26: the pots have cracked&#xA;&#xA;kiln failed at step 2 (test 4, 341 tests failed this way, no time was left to see if 2 of them show another bug):&#xA;     setup(closed=false)&#xA;  1  fire(pots=[false, false])&#xA;  2  fire(pots=[false]) ⇒ fault &#34;power&#34;&#xA;&#xA;replay: mbtrun replay k/failures/TestFast-assertion-2c7c8fd9.yaml&#xA;</failure>
      <system-out>2389 tests (446 skipped by Setup), 5557 steps, seed 1&#xA;kiln: 1/1 states, 1/1 transitions, 1/1 pairs&#xA;  faults fired: &#34;power&#34; 341</system-out>
    </testcase>
    <testcase classname="example.com/user/kiln" name="TestSlow kiln" time="39.583">
      <failure type="assertion" message="the pots have cracked">--- assertion in example.com/user/kiln TestSlow kiln&#xA;kiln/kiln_test.go:26: the pots have cracked&#xA;&#xA;kiln failed at step 2 (test 4, 14 tests failed this way, no time was left to see if 2 of them show another bug):&#xA;     setup(closed=false)&#xA;  1  fire(pots=[false, false])&#xA;  2  fire(pots=[false]) ⇒ fault &#34;power&#34;&#xA;&#xA;replay: mbtrun replay k/failures/TestSlow-assertion-62d6f0b1.yaml&#xA;</failure>
      <system-out>98 tests (24 skipped by Setup), 208 steps, seed 1&#xA;kiln: 1/1 states, 1/1 transitions, 1/1 pairs&#xA;  faults fired: &#34;power&#34; 14</system-out>
    </testcase>
  </testsuite>
  <testsuite name="mbtrun" tests="1" failures="0" errors="1" time="0.000" skipped="0">
    <testcase classname="mbtrun" name="campaign" time="0.000">
      <error type="incomplete" message="the campaign was interrupted; --resume goes on from here">the campaign was interrupted; --resume goes on from here</error>
    </testcase>
  </testsuite>
</testsuites>
