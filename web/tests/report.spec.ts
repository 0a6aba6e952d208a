// The review's HTML by itself, as the binary writes it.

import { pathToFileURL } from "node:url";
import type { Locator, Page } from "@playwright/test";
import { clipboard, type Desk, expect, faintTexts, logging, numbered, test } from "./harness";

test.use({ start: "about:blank" });

/** Two programs are namesakes, and `long` starts folded. */
async function review(page: Page, desk: Desk): Promise<void> {
  const lengths = { "a/door": 60, "b/door": 61, "c/lamp": 62, "d/long": 300, "e/last": 63 };
  for (const [name, length] of Object.entries(lengths)) {
    for (const side of ["old", "new"]) {
      desk.write(`${side}/${name}.uasm`, logging(numbered(`${name} ${side}`, length)));
    }
  }
  desk.udonasm("diff", "--csharp", "old", "new", "-o", "review.html");
  await page.goto(pathToFileURL(desk.path("review.html")).href);
}

async function copy(page: Page, from: Locator, to: Locator): Promise<string> {
  await from.hover({ position: { x: 5, y: 8 } });
  await page.mouse.down();
  const end = await to.boundingBox();
  if (end) await page.mouse.move(end.x + end.width - 5, end.y + 8, { steps: 4 });
  await page.mouse.up();
  await page.keyboard.press("ControlOrMeta+c");
  return clipboard(page);
}

for (const width of [1280, 700]) {
  test(`copying takes one side with single spacing, ${width} wide`, async ({ page, desk }) => {
    await page.setViewportSize({ width, height: 800 });
    for (const side of ["old", "new"]) {
      desk.write(`${side}.uasm`, logging([`${side} 1`, "same", `${side} 2`]));
    }
    desk.udonasm("diff", "--csharp", "old.uasm", "new.uasm", "-o", "review.html");
    await page.goto(pathToFileURL(desk.path("review.html")).href);
    for (const side of ["old", "new", "old"]) {
      await page.locator("h1").click();
      const lines = page.locator(`.change .${side} > div`);
      const copied = (await copy(page, lines.first(), lines.last())).trim().split(/\n */);
      expect(copied).toEqual([`${side} 1`, "same", `${side} 2`].map((it) => `Debug.Log("${it}");`));
    }
  });
}

test("folding by the pinned heading leaves the next program in sight", async ({ page, desk }) => {
  await review(page, desk);
  for (const index of [0, 1]) {
    const folds = page.locator("details");
    // The last fold holds the scroll position for a moment.
    const heading = folds.nth(index).locator("summary");
    await expect(async () => {
      await page.waitForFunction(() => document.getAnimations().length === 0);
      await folds.nth(index).locator(".change .new > div").nth(55).scrollIntoViewIfNeeded();
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));
      expect((await folds.nth(index).boundingBox())?.y).toBeLessThan(-100);
      expect((await heading.boundingBox())?.y).toBeCloseTo(0, 0);
    }).toPass();
    await heading.click({ position: { x: 400, y: 15 } });
    await expect(folds.nth(index)).not.toHaveAttribute("open");
    await expect(
      folds
        .nth(index + 1)
        .locator("h3")
        .first(),
    ).toBeInViewport();
  }
  await page.mouse.move(900, 400);
  await expect(async () => {
    await page.mouse.wheel(0, 2000);
    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(1500);
  }).toPass();
});

test("the index tells namesakes apart, opens a fold, and can be returned to", async ({
  page,
  desk,
}) => {
  await page.setViewportSize({ width: 700, height: 800 });
  await review(page, desk);
  await expect(page.locator("header")).toContainText("From old to new");
  const index = page.getByRole("navigation").getByRole("link");
  await expect(index).toHaveText([
    "a/door.uasm",
    "b/door.uasm",
    "lamp.uasm",
    "long.uasm",
    "last.uasm",
  ]);
  const long = page.locator("details").nth(3);
  await expect(long).not.toHaveAttribute("open");
  await index.nth(3).click();
  await expect(long.locator("h3").first()).toBeInViewport();
  await long.getByRole("link", { name: "Index" }).click();
  await expect(index.first()).toBeInViewport();
  await expect(long).toHaveAttribute("open");
});

test("all text has a contrast of 4.5", async ({ page, desk }) => {
  desk.write("old.uasm", '.data_start a: %SystemInt32, 1  b: %SystemString, "x" .data_end');
  desk.write("new.uasm", ".data_start a: %SystemSingle, 2  b: %SystemString, null .data_end");
  desk.udonasm("diff", "old.uasm", "new.uasm", "-o", "review.html");
  await page.goto(pathToFileURL(desk.path("review.html")).href);
  await expect(page.locator("mark .number")).toHaveCount(2);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await faintTexts(page)).toEqual([]);
  }
});
