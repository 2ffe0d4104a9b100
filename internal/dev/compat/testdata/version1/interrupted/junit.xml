<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mbtrun" tests="3" failures="1" errors="1" time="4.723">
  <testsuite name="example.com/user/depot" tests="2" failures="1" errors="0" time="4.488" skipped="0">
    <testcase classname="example.com/user/depot" name="TestGate gate" time="2.100">
      <failure type="error" message="oil: unexpected error: the can is empty (and 1 other failure)">--- error in example.com/user/depot TestGate gate&#xA;depot/depot_test.go:76: oil: unexpected error: the can is empty&#xA;&#xA;gate failed at step 7 (test 2, shrunk from 8 steps, 58604 tests failed so):&#xA;  1  shut → open  open&#xA;  2  open → shut  shut&#xA;  3  shut → open  open&#xA;  4  open → shut  shut&#xA;  5  shut → open  open&#xA;  6  open → shut  shut&#xA;  7  shut         oil&#xA;&#xA;replay: mbtrun replay --built built interrupted/failures/TestGate-error-9501de7d.yaml&#xA;&#xA;--- panic in example.com/user/depot TestGate gate&#xA;depot/depot_test.go:80: panic: the hinge broke&#xA;&#xA;gate failed at step 9 (test 7, 7699 tests failed so):&#xA;  1  shut → open  open&#xA;  2  open → shut  shut&#xA;  3  shut → open  open&#xA;  4  open → shut  shut&#xA;  5  shut → open  open&#xA;  6  open → shut  shut&#xA;  7  shut → open  open&#xA;  8  open → shut  shut&#xA;  9  shut         force&#xA;&#xA;  depot.TestGate.func6&#xA;      depot/depot_test.go:80&#xA;&#xA;replay: mbtrun replay --built built interrupted/failures/TestGate-panic-72de1625.yaml&#xA;</failure>
      <system-out>75520 tests, 862257 steps, seed 7&#xA;gate: 2/2 states, 5/5 transitions, 2/13 pairs, 4/4 guard results&#xA;  pairs not covered: &#34;open&#34; then &#34;oil&#34; in state &#34;open&#34;, &#34;shut&#34; then &#34;oil&#34; in state &#34;shut&#34;, and 9 more</system-out>
    </testcase>
    <testcase classname="example.com/user/depot" name="TestLamp lamp" time="2.388">
      <system-out>447235 tests, 894470 steps, seed 7&#xA;lamp: 3/3 states, 2/2 transitions, 1/1 pairs, 1/2 guard results&#xA;  guard results not covered: guard &#34;has power&#34; of &#34;switch on&#34; being false&#xA;warning: depot/depot_test.go:101: always-true: guard &#34;has power&#34; of &#34;switch on&#34; was always true (true 447235, false 0)&#xA;    It is probably an invariant, established in Setup or kept by every action.&#xA;    State it with Invariant, or add a transition that makes it false.&#xA;warning: depot/depot_test.go:102: dead-end: state &#34;blown&#34; was a dead end 447235 times&#xA;    No transition leaves it.&#xA;    The shortest way there: switch on, blow&#xA;    Add a way out, or declare the state Final if stopping there is intended.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="mbtrun" tests="1" failures="0" errors="1" time="0.000" skipped="0">
    <testcase classname="mbtrun" name="campaign" time="0.000">
      <error type="incomplete" message="the campaign was interrupted; --resume goes on from here">the campaign was interrupted; --resume goes on from here</error>
    </testcase>
  </testsuite>
</testsuites>
