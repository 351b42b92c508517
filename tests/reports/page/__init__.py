"""The HTML report, in headless Chromium and Firefox. As a package, its tests share one start of each browser."""
