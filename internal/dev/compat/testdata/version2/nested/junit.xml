<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mbtrun" tests="2" failures="2" errors="0" time="0.354">
  <testsuite name="example.com/user/cart" tests="2" failures="2" errors="0" time="0.129" skipped="0">
    <testcase classname="example.com/user/cart" name="TestCart cart" time="0.051">
      <failure type="assertion" message="the coupon was refused">--- assertion in example.com/user/cart TestCart cart&#xA;cart/cart_test.go:36: the coupon was refused&#xA;&#xA;cart failed in AtEnd &#34;checkout&#34;, after step 1 (test 1, shrunk from 3 steps, 8 tests failed this way):&#xA;    1  add(names=[&#34;a&#34;, &#34;a&#34;])&#xA;  end  checkout(coupon=true)&#xA;&#xA;replay: mbtrun replay nested/failures/TestCart-assertion-162c9409.yaml&#xA;</failure>
      <system-out>20 tests, 60 steps, seed 1&#xA;cart: 1/1 states, 1/1 transitions, 1/1 pairs</system-out>
    </testcase>
    <testcase classname="example.com/user/cart" name="TestItem property" time="0.078">
      <failure type="assertion" message="x0 after 1s: map[:false]">--- assertion in example.com/user/cart TestItem property&#xA;cart/cart_test.go:23: x0 after 1s: map[:false]&#xA;&#xA;property failed (test 7, 9 tests failed this way):&#xA;  coin = true&#xA;  order = [2, 1]&#xA;  code = &#34;x0&#34;&#xA;  wait = 1s&#xA;  item = {Name: &#34;&#34;, Weight: 0, Due: 0001-01-01T00:00:00Z, Tags: {&#34;&#34;: false}}&#xA;&#xA;replay: mbtrun replay nested/failures/TestItem-assertion-98a418ae.yaml&#xA;</failure>
      <system-out>50 tests (20 discarded by Require), seed 1&#xA;Require &#34;heads&#34;: true 30, false 20</system-out>
    </testcase>
  </testsuite>
</testsuites>
