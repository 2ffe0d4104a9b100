<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mbtrun" tests="1" failures="0" errors="0" time="0.028">
  <testsuite name="example.com/user/dial" tests="1" failures="0" errors="0" time="0.046" skipped="0">
    <testcase classname="example.com/user/dial" name="TestDial dial" time="0.046">
      <system-out>10 tests, 1000 steps, seed 1&#xA;dial: 1/1 states, 1/1 transitions, 1/1 pairs</system-out>
    </testcase>
  </testsuite>
</testsuites>
