import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  clipboard,
  downloaded,
  drop,
  expect,
  logging,
  open,
  openFolder,
  paste,
  press,
  test,
  view,
  visit,
} from "./harness";

test("a review of two folders has the binary's bytes", async ({ page, desk }) => {
  await visit(page, "Review");
  const folder = (side: string) => page.getByRole("group", { name: side }).getByLabel("Folder");
  await folder("Old version").setInputFiles(desk.world("old"));
  await folder("New version").setInputFiles(desk.world("new", "after"));
  await expect(page.frameLocator("iframe").locator(".change")).toContainText("bulb == null");
  expect(await downloaded(page)).toBe(desk.udonasm("diff", "old", "new", "--format=html").stdout);
  await press(page, "Copy Markdown");
  await expect
    .poll(() => clipboard(page))
    .toBe(desk.udonasm("diff", "old", "new", "--format=md").stdout);
});

test("two dropped programs are reviewed, and a bad one replaces neither", async ({
  page,
  desk,
}) => {
  await visit(page, "Review");
  await drop(page, desk.path("after.asset"), desk.path("before.asset"));
  const report = page.frameLocator("iframe");
  await expect(report.locator("header")).toContainText("From before.asset to after.asset");
  await report.getByRole("navigation").getByRole("link").click();
  await open(page, desk.write("bad.asset", "nothing"));
  await expect(page.getByRole("alert")).toContainText("bad.asset: not an Udon program");
  await expect(report.locator("header")).toContainText("From before.asset to after.asset");
});

test("a log is explained as the binary does it, and leads to the line", async ({ page, desk }) => {
  await open(page, desk.path("output_log.txt"));
  await expect(view(page)).toContainText("There is no compiled program");
  await openFolder(page, desk.world("World"));
  await expect(view(page)).toContainText("Likely cause");
  await press(page, "Copy as text");
  await expect
    .poll(() => clipboard(page))
    .toBe(desk.udonasm("explain", "output_log.txt", "World").stdout);
  await press(page, "Show Lamp.Show");
  await expect(view(page).locator(".fault")).toHaveText("bulb.enabled = isOn;");
});

test("a pasted log is explained with what is open", async ({ page, desk }) => {
  await open(page, desk.path("before.asset"));
  await expect(view(page)).toContainText("public class Lamp");
  await paste(page, readFileSync(desk.path("output_log.txt"), "utf8"));
  await expect(view(page).locator(".fault")).toContainText("bulb.enabled = isOn;");
});

async function type(page: Page, text: string): Promise<void> {
  await visit(page, "Write");
  await page.getByLabel("Assembly text").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test("a text is checked, mended, run and assembled as by the binary", async ({ page, desk }) => {
  const text = logging(["é😀 first", "second"]);
  await type(page, text.replace("JUMP", "JUPM"));
  await expect(view(page).locator(".cm-lintRange-error")).toContainText("JUPM");
  await press(page, "Change to `JUMP`");
  await expect(view(page)).toContainText("No problems");
  await press(page, "Run");
  desk.write("hello.uasm", text);
  const logged = desk.udonasm("run", "hello.uasm").stdout.trimEnd().split("\n");
  await expect(page.getByRole("log").locator("pre")).toHaveText(logged);
  expect(await downloaded(page, "Download asset")).toBe(
    desk.udonasm("asm", "hello.uasm", "-o", "-").stdout,
  );
});

test("externs are completed from the API list", async ({ page }) => {
  await type(page, ".code_start\n_start:\n");
  await page.keyboard.type('EXTERN, "GameObject.__SetActive');
  await page.getByRole("option").filter({ hasText: "SetActive" }).first().click();
  await expect(page.getByLabel("Assembly text")).toContainText(
    'EXTERN, "UnityEngineGameObject.__SetActive__SystemBoolean__SystemVoid"',
  );
});

test("events are sent one after another", async ({ page }) => {
  await visit(page, "Write");
  await page.getByLabel("New text").selectOption("score");
  await press(page, "Run");
  for (const score of [10, 20, 30]) {
    await press(page, "Hit");
    await expect(page.getByRole("log")).toContainText(`-> ${score}`);
  }
  await expect(page.getByRole("log")).toContainText("You win!");
});

test("a run can be cancelled, and the next one works", async ({ page }) => {
  await type(page, ".code_start .export _start _start: NOP JUMP, _start .code_end");
  await press(page, "Run");
  await view(page).getByRole("button", { name: "Cancel" }).dispatchEvent("click");
  await expect(view(page)).toContainText("Cancelled.");
  await type(page, logging(["again"]));
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("log")).toHaveText("again");
});

test("what is typed outlasts other files and a reload", async ({ page, desk }) => {
  await type(page, "# mine");
  await open(page, desk.path("before.asset"));
  await press(page, "Edit as assembly");
  await expect(page.getByLabel("Assembly text")).toContainText(".data_start");
  await page.reload();
  await page.getByLabel("Text", { exact: true }).selectOption("hello.uasm");
  await expect(page.getByLabel("Assembly text")).toHaveText("# mine");
});

test("a text from a project finds what it includes", async ({ page, desk }) => {
  desk.write("Own/main.uasm", '.code_start .export _start _start: .include "body.uasm" .code_end');
  desk.write(
    "Own/body.uasm",
    'PUSH, "included" EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"',
  );
  await openFolder(page, desk.path("Own"));
  await press(page, "Edit as assembly");
  await press(page, "Run");
  await expect(page.getByRole("log")).toHaveText("included");
});
