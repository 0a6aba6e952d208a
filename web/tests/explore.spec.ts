import { readFileSync, rmSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { downloaded, expect, open, openFolder, press, test, view, visit } from "./harness";

const SCENE = "World/Assets/Theatre.unity";

async function explore(page: Page, file: string, runs = "200", seed = "1"): Promise<void> {
  await visit(page, "Explore");
  await page.getByLabel("What to explore").selectOption(file);
  await page.getByLabel("Seed").fill(seed);
  await page.getByLabel("Runs").fill(runs);
  await page.keyboard.press("Enter");
}

function finding(page: Page, kind: string): Locator {
  return view(page).locator("article", { has: page.locator(".kind", { hasText: kind }) });
}

/** The words of each cell. */
function timeline(card: Locator): Promise<(string | null)[][]> {
  return card
    .locator("tr")
    .evaluateAll((rows: HTMLTableRowElement[]) =>
      rows.map((row) => [...row.cells].map((it) => it.textContent)),
    );
}

test("a scene leads to its findings, each a timeline that leads to the code", async ({ page }) => {
  await press(page, "Try a sample");
  await press(page, /Theatre\.unity/);
  await press(page, "Explore for sync bugs");
  await expect(view(page).locator(".kind")).toHaveText(["halt", "desync", "late-joiner"]);
  expect(await timeline(finding(page, "desync"))).toEqual([
    ["", "host", "guest"],
    ["Start", "is there, as master", "is there"],
    ["0.0 s", "", "clicks Stage/Applause"],
    ["End", "0 the owner", "1 ≠ host"],
  ]);
  const late = finding(page, "late-joiner");
  expect((await timeline(late)).slice(-2)).toEqual([
    ["10.0 s", "", "", "joins"],
    ["End", "false", "false", "true ≠ host"],
  ]);
  await expect(late.locator(".odd")).toHaveCount(1);
  await expect(late.locator("pre")).toHaveText("cloth.SetActive(false);");
  await expect(view(page).locator(".costs").first()).toContainText("curtain.SendCustomEvent");

  await late.getByRole("link", { name: "Curtain.Open" }).click();
  await expect(view(page).locator(".fault")).toHaveText("cloth.SetActive(false);");
  await page.goBack();
  await expect(late.locator("pre")).toBeInViewport();
});

test("a program is explored by itself, and the lane of one who leaves ends", async ({
  page,
  desk,
}) => {
  const text = `.data_start zero: %SystemInt32, 0 .data_end
    .code_start .export _onPlayerLeft _onPlayerLeft:
    PUSH, zero PUSH, zero PUSH, zero
    EXTERN, "SystemInt32.__op_Division__SystemInt32_SystemInt32__SystemInt32"
    JUMP, 0xFFFFFFFC .code_end`;
  await open(page, desk.write("exit.uasm", text));
  await expect(view(page)).toContainText("class ");
  await explore(page, "exit.uasm");
  const card = finding(page, "halt");
  await expect(card.locator(".leave")).toHaveText("leaves");
  await expect(card.locator("thead th")).toHaveCount(2);
  await expect(card.locator(".end")).toHaveText(["halt"]);
});

test("the text and the JSON have the binary's bytes, for the largest seed too", async ({
  page,
  desk,
}) => {
  await openFolder(page, desk.world("World"));
  await expect(view(page)).toContainText("4 programs");
  for (const seed of ["1", "18446744073709551615"]) {
    await explore(page, SCENE, "60", seed);
    const command = ["explore", SCENE, "--runs=60", `--seed=${seed}`];
    const text = desk.udonasm(...command).stdout;
    expect(text).toContain("desync: ");
    await expect.poll(() => downloaded(page, "Download text")).toBe(text);
    expect(await downloaded(page, "Download JSON")).toBe(
      desk.udonasm(...command, "--format=json").stdout,
    );
  }
});

test("a scenario that is saved beside the scene fails until the bug is mended", async ({
  page,
  desk,
}) => {
  await openFolder(page, desk.world("World"));
  await expect(view(page)).toContainText("4 programs");
  await explore(page, SCENE);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    finding(page, "halt").getByRole("button", { name: "Download scenario" }).click(),
  ]);
  const saved = `World/Assets/${download.suggestedFilename()}`;
  await download.saveAs(desk.path(saved));
  expect(desk.udonasm("test", "World").status).toBe(1);
  desk.world("World", "after");
  expect(desk.udonasm("test", "World").status).toBe(0);

  await openFolder(page, desk.path("World"));
  await explore(page, saved, "20");
  await expect(view(page).locator("h1")).toHaveText(download.suggestedFilename());
  expect(await downloaded(page, "Download text")).toBe(
    desk.udonasm("explore", saved, "--runs=20").stdout,
  );
});

test("the page works during a search, which can be cancelled", async ({ page }) => {
  await press(page, "Try a sample");
  await expect(view(page)).toContainText("4 programs");
  await explore(page, "Sample/Assets/Theatre.unity", "4000000000");
  const status = view(page).getByRole("status");
  await expect(status).toContainText(/runs: [1-9]/);
  await visit(page, "Read");
  await press(page, "Lever");
  await expect(view(page)).toContainText("class Lever");
  await visit(page, "Explore");
  await press(page, "Cancel");
  await expect(status).toContainText("Cancelled.");
  await press(page, "Start");
  await expect(status).toContainText(/runs: [1-9]/);
  await explore(page, "Sample/Assets/Theatre.unity", "20");
  await expect(status).toContainText("in 20 runs");
});

test("no findings don't hide what wasn't explored", async ({ page, desk }) => {
  desk.world("World");
  for (const name of ["Lamp.asset", "Curtain.uasm", "Applause.uasm"]) {
    rmSync(desk.path(`World/Assets/${name}`));
  }
  await openFolder(page, desk.path("World"));
  await expect(view(page)).toContainText("1 program");
  await explore(page, SCENE, "20");
  const verdict = view(page).getByRole("region", { name: "Findings" }).locator(".message");
  await expect(verdict).toContainText("Not explored: 3 behaviours.");
  await expect(verdict).toHaveClass(/warning/);
  await press(page, "Not explored");
  const left = view(page).getByRole("region", { name: "Not explored" });
  await expect(left.getByRole("heading")).toBeFocused();
  await expect(left.getByRole("listitem")).toHaveText([/Curtain/, /Lamp/, /Applause/]);

  await open(page, desk.path(SCENE));
  await explore(page, "Theatre.unity", "20");
  await expect(view(page).locator(".message.error")).toContainText("nothing was explored");
});

test("bad input gets the binary's message, and Back has the last report", async ({
  page,
  desk,
}) => {
  desk.world("World");
  desk.write("World/broken.uasm", ".code_start JUPM .code_end");
  const scenarios = {
    "World/key.udontest.yaml": "players: [host]\nscenery: x\n",
    "World/gone.udontest.yaml": "behaviours:\n  it: gone.uasm\n",
    "World/broken.udontest.yaml": "behaviours:\n  it: broken.uasm\n",
  };
  for (const [name, text] of Object.entries(scenarios)) desk.write(name, text);
  await openFolder(page, desk.path("World"));
  await expect(view(page)).toContainText("4 programs");
  await explore(page, SCENE, "20");
  const headings = (text: string) => text.split("\n").filter((it) => it.startsWith("error"));
  const cases = [...Object.keys(scenarios).map((it) => [it, "1"]), [SCENE, "9".repeat(20)]];
  for (const [file = "", seed] of cases) {
    await expect(view(page).getByRole("status")).toContainText("in 20 runs");
    await explore(page, file, "20", seed);
    await expect(page.getByRole("alert").locator("p")).toHaveText(
      headings(desk.udonasm("explore", file, `--seed=${seed}`).stderr),
    );
    await page.goBack();
    await expect(page.getByLabel("What to explore")).toHaveValue(SCENE);
  }
});

test("a name in a finding stays text", async ({ page, desk }) => {
  const markup = "<img src=x onerror=alert(1)>";
  desk.world("World");
  desk.write(SCENE, readFileSync(desk.path(SCENE), "utf8").replace("Applause", markup));
  await openFolder(page, desk.path("World"));
  await expect(view(page)).toContainText("4 programs");
  await explore(page, SCENE);
  await expect(finding(page, "desync").locator(".act")).toHaveText(`clicks Stage/${markup}`);
  await expect(page.locator("main img")).toHaveCount(0);
});
