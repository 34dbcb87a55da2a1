"""Programs that go and cargo start in place of each test binary. They import little, so as to start quickly."""
