<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mbtrun" tests="1" failures="1" errors="0" time="0.994">
  <testsuite name="example.com/user/bank" tests="1" failures="1" errors="0" time="0.407" skipped="0">
    <testcase classname="example.com/user/bank" name="TestBank bank" time="0.407">
      <failure type="not-linearizable" message="the calls on &#34;balance&#34; are not linearizable">--- not-linearizable in example.com/user/bank TestBank bank&#xA;bank/bank_test.go:19: the calls on &#34;balance&#34; are not linearizable&#xA;&#xA;bank failed at step 1 (test 7, 8 tests failed this way):&#xA;     client 0                                         client 1&#xA;  1  deposit ⇒ balance=1&#xA;       is preempted before Store at bank_test.go:28&#xA;  2  │                                                deposit ⇒ fault &#34;fast path&#34;, balance=1&#xA;       returns&#xA;&#xA;  the longest order that fits is step 2, which leaves balance = &amp;1&#xA;  step 1, deposit, cannot come next: bank_test.go:31: balance: got 1, want 2&#xA;&#xA;its schedule has 1 preemption, and replays exactly in an instrumented build&#xA;&#xA;replay: mbtrun replay scheduled/failures/TestBank-not-linearizable-47bf9514.yaml&#xA;</failure>
      <system-out>300 tests, 1782 steps, seed 1&#xA;bank: 1/1 states, 1/1 transitions, 1/1 pairs, 1/1 overlapping pairs&#xA;  faults fired: &#34;fast path&#34; 161</system-out>
    </testcase>
  </testsuite>
</testsuites>
