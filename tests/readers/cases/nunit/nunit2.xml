<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!--This file represents the results of running a test suite-->
<test-results name="/project/T.dll" total="4" errors="1" failures="1" not-run="1" inconclusive="0" ignored="1" skipped="0" invalid="0" date="2026-12-29" time="05:52:51">
  <environment nunit-version="2.6.4.0" clr-version="4.0.30319.42000" os-version="Unix 7.3.0.793" platform="Unix" cwd="/project" machine-name="host" user="user" user-domain="host" />
  <culture-info current-culture="" current-uiculture="" />
  <test-suite type="Assembly" name="/project/T.dll" executed="True" result="Failure" success="False" time="0.078" asserts="0">
    <results>
      <test-suite type="Namespace" name="Shop" executed="True" result="Failure" success="False" time="0.073" asserts="0">
        <results>
          <test-suite type="TestFixture" name="CartTests" executed="True" result="Failure" success="False" time="0.068" asserts="0">
            <results>
              <test-case name="Shop.CartTests.Adds" executed="True" result="Success" success="True" time="0.011" asserts="0" />
              <test-case name="Shop.CartTests.Later" executed="False" result="Ignored">
                <reason>
                  <message><![CDATA[later]]></message>
                </reason>
              </test-case>
              <test-case name="Shop.CartTests.Throws" executed="True" result="Error" success="False" time="0.003" asserts="0">
                <failure>
                  <message><![CDATA[System.Exception : no database]]></message>
                  <stack-trace><![CDATA[at Shop.CartTests.Throws () [0x00006] in /project/T.cs:1
at (wrapper managed-to-native) System.Reflection.RuntimeMethodInfo.InternalInvoke(System.Reflection.RuntimeMethodInfo,object,object[],System.Exception&)
at System.Reflection.RuntimeMethodInfo.Invoke (System.Object obj, System.Reflection.BindingFlags invokeAttr, System.Reflection.Binder binder, System.Object[] parameters, System.Globalization.CultureInfo culture) [0x0006a] in /mono/mcs/class/corlib/System.Reflection/RuntimeMethodInfo.cs:395
]]></stack-trace>
                </failure>
              </test-case>
              <test-case name="Shop.CartTests.Totals" executed="True" result="Failure" success="False" time="0.007" asserts="1">
                <failure>
                  <message><![CDATA[  Expected: 3
  But was:  4
]]></message>
                  <stack-trace><![CDATA[at Shop.CartTests.Totals () [0x00003] in /project/T.cs:1
at (wrapper managed-to-native) System.Reflection.RuntimeMethodInfo.InternalInvoke(System.Reflection.RuntimeMethodInfo,object,object[],System.Exception&)
at System.Reflection.RuntimeMethodInfo.Invoke (System.Object obj, System.Reflection.BindingFlags invokeAttr, System.Reflection.Binder binder, System.Object[] parameters, System.Globalization.CultureInfo culture) [0x0006a] in /mono/mcs/class/corlib/System.Reflection/RuntimeMethodInfo.cs:395
]]></stack-trace>
                </failure>
              </test-case>
            </results>
          </test-suite>
          <test-suite type="TestFixture" name="OrderTests" executed="True" result="Failure" success="False" time="0.001" asserts="0">
            <results>
              <test-case name="Shop.OrderTests.Saves" executed="True" result="Success" success="True" time="0.000" asserts="0" />
            </results>
          </test-suite>
        </results>
      </test-suite>
    </results>
  </test-suite>
</test-results>