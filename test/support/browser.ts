import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
const NO_BROWSER = 'No Chromium was found and none could be installed. Install one, or name it in CHROMIUM_PATH.';

const onPath = (name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name));
const findChromium = () => [...NAMES.flatMap(onPath), chromium.executablePath()].find(existsSync);

function run(command, ...args) {
  console.log(`Getting a browser for the dashboard's tests: ${command} ${args.join(' ')}`);
  execFileSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'], timeout: 600_000 });
}

function fromDebian() {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version') || existsSync('/etc/lsb-release')) return;
  run('apt-get', '-o', 'DPkg::Lock::Timeout=300', 'update');
  run('apt-get', '-o', 'DPkg::Lock::Timeout=300', 'install', '--yes', '--no-install-recommends', 'chromium');
}

const fromPlaywright = () => run('npx', 'playwright-core', 'install', '--no-shell', 'chromium');

function obtainChromium() {
  for (const install of [fromDebian, fromPlaywright]) {
    try {
      if (!findChromium()) install();
    } catch (error) {
      console.warn(error.message);
    }
  }
  return findChromium();
}

/**
 * One Chromium for a file's tests. Without one, `available` is false, so that they can be skipped; under CI that is a
 * failure instead.
 */
export function useBrowser() {
  const executablePath = process.env.CHROMIUM_PATH || obtainChromium();
  if (!executablePath && process.env.CI) throw new Error(NO_BROWSER);
  if (!executablePath)
    process.stderr.write(`\n${'!'.repeat(80)}\nTHE DASHBOARD IS NOT TESTED. ${NO_BROWSER}\n${'!'.repeat(80)}\n`);

  let browser;
  beforeAll(async () => {
    if (executablePath) browser = await chromium.launch({ executablePath, args: QUIET });
  });
  afterAll(() => browser?.close());

  /** A script error, or anything that the Content-Security-Policy blocks, fails the test. */
  async function watch(context, url) {
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  return {
    available: Boolean(executablePath),

    /** A page in a new profile. */
    open: async (url, options = {}) =>
      watch(await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options }), url),

    /** A page in a profile with "Block third-party cookies" on, which denies storage to another site's frames. */
    async openBlockingThirdParties(url) {
      const profile = mkdtempSync(join(tmpdir(), 'postrider-browser-'));
      onTestFinished(() => rmSync(profile, { recursive: true, maxRetries: 5 }));
      mkdirSync(join(profile, 'Default'));
      writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify({ profile: { cookie_controls_mode: 1 } }));
      return watch(await chromium.launchPersistentContext(profile, { executablePath, args: QUIET }), url);
    },
  };
}
