import { defineConfig } from '@playwright/test'
import { findChromium } from './test/support/browser.js'

const DISABLED_FEATURES = [
  // Chromium would render two pages of address bar for each test's window.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  // The switch replaces Playwright's own, which names these.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
]

export default defineConfig({
  testDir: 'test',
  testMatch: '{widget,console,e2e}/**/*.spec.ts',
  // Runs side by side would otherwise empty each other's folder.
  outputDir: `test-results/${(process.env.TELLBACK_TEST_RUN ??= String(process.pid))}`,
  workers: 2,
  // A test that passes only on its second try is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  forbidOnly: true,
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findChromium(),
      args: ['--disable-gpu', '--disable-quic', `--disable-features=${DISABLED_FEATURES.join()}`],
    },
  },
})
