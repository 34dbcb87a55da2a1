<testsuite><testcase name="one"/></testsuite>
