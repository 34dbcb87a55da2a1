<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="cart" time="0.011077" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="host">
		<testcase name="adds" time="0.001017" classname="test"/>
	</testsuite>
	<!-- tests 2 -->
	<!-- suites 0 -->
	<!-- pass 1 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 0 -->
	<!-- duration_ms 232.258832 -->
</testsuites>
