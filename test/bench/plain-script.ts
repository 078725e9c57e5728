import puppeteer from 'puppeteer-core';
import which from 'which';

/** What people write first: a fresh context for each page, and a wait for an idle network. */
export async function plainScript(urls: string[], text: string, cutOffMs = Infinity) {
  const deadline = performance.now() + cutOffMs;
  const args = ['--no-sandbox', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = await puppeteer.launch({ executablePath: which.sync('chromium'), args });
  try {
    for (const url of urls) {
      if (performance.now() > deadline) break;
      const context = await browser.createBrowserContext();
      const page = await context.newPage();
      await page.goto(url, { waitUntil: 'networkidle0' });
      if (!(await page.content()).includes(text)) throw new Error(`The script did not see ${url} drawn.`);
      await context.close();
    }
  } finally {
    await browser.close();
  }
}
