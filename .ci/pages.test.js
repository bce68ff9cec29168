// Opens the pages of `skribe coverage` and `skribe mutate` in Chromium. SKRIBE and CHROMIUM name the programs.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const MARKUP = "</code></td><img src=x onerror=alert(1)><script>alert(2)</script>";
const FILES = {
  "foundry.toml": '[profile.default]\nsolc = "0.8.30"\n',
  "src/Gate.sol": `contract Gate {
    function pass(bool open) external pure returns (string memory) {
        require(open, "${MARKUP}");
        return "in";
    }
    function unused() external pure returns (bool) {
        return true;
    }
}`,
  "test/Gate.t.sol": `import "../src/Gate.sol";
contract GateTest {
    function testPass() public { require(bytes(new Gate().pass(true)).length == 2); }
}`,
};

const root = fs.mkdtempSync(path.join(os.tmpdir(), "skribe-pages-"));
/** @type {import("playwright-core").Browser} */
let browser;

before(async () => {
  for (const [name, text] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
});

after(async () => {
  await browser.close();
  fs.rmSync(root, { recursive: true });
});

/**
 * Writes a command's page and opens it. It must load nothing else, and show the source as text.
 * @param {string} command
 */
async function open(command) {
  const env = { ...process.env, SKRIBE_SOLC_SOURCE: "npm" };
  const args = [command, "--quiet", "--report", "html", "--report-file", "page.html"];
  execFileSync(process.env.SKRIBE ?? "skribe", args, { cwd: root, env });

  const page = await browser.newPage();
  /** @type {string[]} */
  const events = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  const url = pathToFileURL(path.join(root, "page.html")).href;
  await page.goto(url);

  assert.deepEqual(events, [url]);
  assert.equal(await page.locator("img, script").count(), 0);
  assert.equal(await page.locator("#f0-3 td > code").textContent(), `        require(open, "${MARKUP}");`);
  await page.setViewportSize({ width: 400, height: 800 });
  assert.equal(await page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth), 0);
  assert.equal(await page.getByRole("link", { name: "src/Gate.sol" }).evaluate((it) => it.getClientRects().length), 1);
  await page.getByRole("link", { name: "src/Gate.sol" }).click();
  assert.equal(await page.locator(":target").getAttribute("id"), "f0");
  return page;
}

/**
 * How many different backgrounds these lines are drawn on.
 * @param {import("playwright-core").Page} page
 * @param {number[]} lines
 */
function colours(page, lines) {
  const rows = page.locator(lines.map((line) => `#f0-${line}`).join(","));
  return rows.evaluateAll((all) => new Set(all.map((row) => globalThis.getComputedStyle(row).backgroundColor)).size);
}

test("the coverage page tells covered, partly covered and missed lines apart", async () => {
  const page = await open("coverage");
  assert.match(await page.locator("tfoot").innerText(), /66\.67% \(2\/3\)/);
  assert.equal(await page.locator("#f0-3 .note").innerText(), "never violated: open");
  assert.equal(await page.locator("#f0-4 .margin").innerText(), "1×");
  assert.equal(await colours(page, [1, 3, 4, 7]), 4);
});

test("the mutation page shows survivors, and the other mutants on a click", async () => {
  const page = await open("mutate");
  const line = page.locator("#f0-3");
  assert.match(await line.innerText(), /survived statement dropped: require\(open, "<\/code>/);
  assert.doesNotMatch(await line.innerText(), /killed/);
  await line.locator("summary").click();
  assert.match(await line.innerText(), /killed requirement inverted: require\(open→!\(open\), ".*… \(testPass\(\) failed: <\/code>/);
  assert.equal(await colours(page, [1, 3, 4, 7]), 4);
});
