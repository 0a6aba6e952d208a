import { spawnSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import {
  clipboard,
  downloaded,
  drop,
  expect,
  logging,
  numbered,
  open,
  openFolder,
  paste,
  press,
  test,
  view,
} from "./harness";

test("one program opens as C#, and each form has the binary's bytes", async ({ page, desk }) => {
  await open(page, desk.path("before.asset"));
  await expect(view(page)).toContainText("bulb.enabled = isOn;");
  await expect(view(page).locator(".keyword").first()).toHaveText("using");
  expect(await downloaded(page)).toBe(desk.udonasm("decompile", "before.asset").stdout);
  await press(page, "Assembly");
  await expect(view(page)).toContainText(".data_start");
  await press(page, "Copy");
  await expect.poll(() => clipboard(page)).toBe(desk.udonasm("disasm", "before.asset").stdout);
  await page.getByLabel("With C#").check();
  expect(await downloaded(page)).toBe(desk.udonasm("disasm", "--csharp", "before.asset").stdout);
  await press(page, "Info");
  await press(page, "Copy as text");
  await expect.poll(() => clipboard(page)).toBe(desk.udonasm("info", "before.asset").stdout);
});

test("a project is searched by its names and its code", async ({ page, desk }) => {
  await openFolder(page, desk.world("World"));
  const list = page.getByRole("navigation", { name: "Programs and scenes" });
  await expect(list.getByRole("link", { name: /Curtain|Lamp|Lever/ })).toHaveCount(3);
  await page.getByLabel("Search").fill("bulb");
  await expect(list.getByRole("link", { name: /Curtain|Lamp|Lever/ })).toHaveText([/Lamp/]);
  await page.keyboard.press("Enter");
  await press(page, /bulb\.enabled/);
  await expect(view(page).locator(".fault")).toHaveText("bulb.enabled = isOn;");
});

test("findings are the binary's", async ({ page, desk }) => {
  await openFolder(page, desk.world("World"));
  await press(page, "Check for problems");
  const [first = ""] = desk.udonasm("check", "World").stderr.split("\n");
  expect(first).toContain("warning[missing-event]");
  await expect(view(page).locator(".message p").first()).toHaveText(first);
});

test("a missing prefab is told of, as the binary does it", async ({ page, desk }) => {
  const instance = `--- !u!1001 &1\nPrefabInstance:\n  m_SourcePrefab: {fileID: 100100000, guid: ${"b".repeat(32)}, type: 3}\n`;
  for (const name of ["One", "Two"]) {
    desk.write(`World/${name}.unity`, `%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n${instance}`);
  }
  await openFolder(page, desk.path("World"));
  await press(page, "Check for problems");
  const [warning = ""] = /^warning: .*/m.exec(desk.udonasm("check", "World").stderr) ?? [];
  expect(warning).toContain("can't be found, in 2 files");
  await expect(view(page).locator(".message")).toHaveText([
    warning,
    "No problems found in what could be checked.",
  ]);
});

test("a scene shows who calls and syncs what", async ({ page }) => {
  await press(page, "Try a sample");
  await press(page, /Theatre\.unity/);
  await expect(page.locator(".canvas text")).toHaveText(["_Pull", "Shwo", "_Pull"]);
  await expect(page.locator(".box", { hasText: "Stage/Curtain" })).toContainText("network: Open");
  await page.locator(".box", { hasText: "syncs isOn" }).click();
  await expect(view(page)).toContainText("1 of 4 behaviours");
  await expect(view(page).locator("details.card")).toContainText("Switch the light");
});

test("a package opens", async ({ page, desk }) => {
  const guid = "a".repeat(32);
  desk.write(`${guid}/asset`, readFileSync(desk.path("before.asset")));
  desk.write(`${guid}/pathname`, "Assets/Lamp.asset");
  spawnSync("tar", ["-czf", "Lamp.unitypackage", guid], { cwd: desk.folder });
  await open(page, desk.path("Lamp.unitypackage"));
  await expect(view(page)).toContainText("Lamp.unitypackage/Assets/Lamp.asset");
  await expect(view(page)).toContainText("public class Lamp");
});

test("a zip opens", async ({ page, desk }) => {
  desk.world("World");
  spawnSync("python3", ["-m", "zipfile", "-c", "World.zip", "World"], { cwd: desk.folder });
  await open(page, desk.path("World.zip"));
  await expect(view(page)).toContainText("4 programs");
});

test("of a dropped project of gigabytes, only what is needed is read", async ({ page, desk }) => {
  const world = desk.world("World");
  for (const name of ["Sky.exr", "Terrain.asset"]) {
    truncateSync(
      desk.write(`World/Assets/${name}`, "%YAML 1.1\n--- !u!156 &1\nTerrainData:\n"),
      6e9,
    );
  }
  desk.write("World/Library/cached.uasm", logging(["cached"]));
  await drop(page, world);
  await expect(view(page)).toContainText("4 programs");
  await expect(view(page)).not.toContainText("not read");
});

test("bad input gets the binary's message, and what is open stays", async ({ page, desk }) => {
  await open(page, desk.path("before.asset"));
  const whole = readFileSync(desk.path("before.asset"), "utf8");
  const files = { "cut.asset": whole.slice(0, 900), "bad.zip": "PK", "empty.asset": "" };
  for (const [name, content] of Object.entries(files)) {
    await open(page, desk.write(name, content));
    await expect(page.getByRole("alert").locator("p")).toHaveText(
      desk.udonasm("info", name).stderr,
    );
    await expect(view(page)).toContainText("public class Lamp");
  }
});

test("a pasted text opens, and what it holds stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)> é😀</script>";
  await paste(page, logging([markup, "next"]));
  await expect(view(page).locator(".string")).toHaveText([`"${markup}"`, '"next"']);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("Back returns to the same place in the code", async ({ page, desk }) => {
  await open(page, desk.write("long.uasm", logging(numbered("line", 400))));
  const scroller = view(page).locator(".cm-scroller");
  await scroller.evaluate((it) => it.scrollTo(0, 4000));
  await expect(view(page).getByText('"line 200"')).toBeInViewport();
  await press(page, "Info");
  await expect(view(page)).toContainText("Synced variables");
  await page.goBack();
  await expect(view(page).getByText('"line 200"')).toBeInViewport();
});
