// Opens the built page from disk, and fails any test in which it asks the network or throws.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };
export const ROOT = resolve(import.meta.dirname, "../..");
export const PAGE = join(ROOT, "web/dist/udonasm.html");

/** A folder for one test, in which the binary runs. */
export class Desk {
  constructor(readonly folder: string) {
    cpSync(join(ROOT, "examples/lamp"), folder, { recursive: true });
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /** The sample, with the lamp from before or after its fix. */
  world(name: string, lamp = "before"): string {
    cpSync(join(ROOT, "web/sample"), this.path(name), { recursive: true });
    cpSync(this.path(`${lamp}.asset`), this.path(`${name}/Assets/Lamp.asset`));
    return this.path(name);
  }

  udonasm(...words: string[]): { stdout: string; stderr: string; status: number | null } {
    const binary = process.env.UDONASM ?? join(ROOT, "target/release/udonasm");
    const result = spawnSync(binary, words, { cwd: this.folder, encoding: "utf8" });
    if (result.error) throw result.error;
    return result;
  }
}

export const test = base.extend<{ desk: Desk; start: string }>({
  start: [pathToFileURL(PAGE).href, { option: true }],
  desk: ({ browserName }, use, info) => use(new Desk(info.outputPath(browserName))),
  page: async ({ page, context, start }, use) => {
    const faults: string[] = [];
    context.on("request", (request) => {
      const isOwn = request.isNavigationRequest() && request.url().includes("udonasm.html");
      if (!isOwn && !/^(blob|data|file):/.test(request.url())) faults.push(request.url());
    });
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(start);
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** The view that is shown. */
export function view(page: Page): Locator {
  return page.locator(".view:not([inert])");
}

export function press(page: Page, name: string | RegExp): Promise<void> {
  const [button, link] = (["button", "link"] as const).map((role) =>
    page.getByRole(role, { name, exact: true }),
  ) as [Locator, Locator];
  return button.or(link).last().click();
}

export function visit(page: Page, name: string): Promise<void> {
  return page.getByRole("navigation", { name: "Jobs" }).getByRole("link", { name }).click();
}

/** With the page's first picker. */
export function open(page: Page, ...paths: string[]): Promise<void> {
  return page.locator("input[type=file]").first().setInputFiles(paths);
}

export function openFolder(page: Page, path: string): Promise<void> {
  return page.getByLabel("Open folder").setInputFiles(path);
}

/** As from a file manager, in the middle of the window. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 640, y: 700, data });
  }
}

export async function paste(page: Page, text: string): Promise<void> {
  await page.evaluate((it) => navigator.clipboard.writeText(it), text);
  await page.keyboard.press("ControlOrMeta+v");
}

export function clipboard(page: Page): Promise<string> {
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function downloaded(page: Page, button = "Download"): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path(), "utf8");
}

/** A program whose `_start` logs each of the texts. */
export function logging(texts: string[]): string {
  const log = 'EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"';
  const lines = texts.map((text) => `PUSH, "${text}"\n${log}\n`);
  return `.code_start\n.export _start\n_start:\n${lines.join("")}JUMP, 0xFFFFFFFC\n.code_end\n`;
}

export function numbered(word: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${word} ${index}`);
}

/** The pieces of text in sight whose contrast with their ground is under 4.5. */
export function faintTexts(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const luminance = (layers: string[]) => {
      for (const layer of layers)
        if (canvas) Object.assign(canvas, { fillStyle: layer }).fillRect(0, 0, 1, 1);
      const [red = 0, green = 0, blue = 0] = [...(canvas?.getImageData(0, 0, 1, 1).data ?? [])]
        .map((it) => it / 255)
        .map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const isFaint = (element: Element) => {
      const grounds: string[] = [];
      for (let it: Element | null = element; it; it = it.parentElement) {
        grounds.unshift(getComputedStyle(it).backgroundColor);
      }
      const ratio = luminance(grounds) / luminance([getComputedStyle(element).color]);
      return Math.max(ratio, 1 / ratio) < 4.5;
    };
    return [...document.querySelectorAll("body *")]
      .filter((it) => [...it.childNodes].some((node) => node instanceof Text && node.data.trim()))
      .filter((it) => it.checkVisibility({ visibilityProperty: true }) && isFaint(it))
      .map((it) => it.outerHTML);
  });
}
