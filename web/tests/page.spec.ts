import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, faintTexts, open, PAGE, press, ROOT, test, view, visit } from "./harness";

test("it works from a static host, which its policy bars it from asking again", async ({
  browser,
}) => {
  const asked: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader("Content-Type", "text/html").end(readFileSync(PAGE));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const page = await browser.newPage();
  try {
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/a/udonasm.html`);
    await press(page, "Try a sample");
    await expect(view(page)).toContainText("4 programs");
    await expect(page.evaluate(() => fetch("/more"))).rejects.toThrow("Failed to fetch");
    expect(asked).toEqual(["/a/udonasm.html"]);
  } finally {
    await page.close();
    server.close();
  }
});

test("the API list is built in, and another can be opened", async ({ page }) => {
  const footer = page.locator("footer");
  await expect(footer).toContainText("API list: SDK");
  const builtIn = await footer.innerText();
  await open(page, join(ROOT, "tests/api.json"));
  await expect(footer).not.toHaveText(builtIn, { useInnerText: true });
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the keyboard alone leads from the sample to a program", async ({ page }) => {
  const tabTo = async (name: string) => {
    const target = page
      .locator(":focus")
      .filter({ hasText: name })
      .or(page.getByLabel(name).and(page.locator(":focus")));
    for (let step = 0; step < 30 && (await target.count()) === 0; step++)
      await page.keyboard.press("Tab");
  };
  await tabTo("Try a sample");
  await page.keyboard.press("Enter");
  await expect(view(page)).toContainText("4 programs");
  await tabTo("Search");
  await page.keyboard.type("lever");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"])
    await page.keyboard.press(key);
  await expect(view(page)).toContainText("class Lever");
});

const TOUR: [job: string, steps: (string | RegExp)[], shows: string][] = [
  ["Read", ["Check for problems"], "missing-event"],
  ["Read", ["Theatre.unity"], "4 behaviours"],
  ["Review", [], "Copy Markdown"],
  ["Explain", [], "Likely cause"],
  ["Explain", ["Show Lamp.Show"], "bulb.enabled"],
  ["Explore", ["Start"], "3 findings"],
  ["Write", ["Run"], "Variables after"],
];

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 375],
] as const) {
  test(`each view is legible and fits, ${colorScheme} and ${width} wide`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 760 });
    expect(await faintTexts(page)).toEqual([]);
    await press(page, "Try a sample");
    for (const [job, steps, shows] of TOUR) {
      await visit(page, job);
      for (const step of steps) await press(page, step);
      await expect(view(page)).toContainText(shows);
      expect(await faintTexts(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  });
}
