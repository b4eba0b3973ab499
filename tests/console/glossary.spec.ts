import type { Page } from "@playwright/test";
import { expect, HOSTILE, inspect, type Person, test } from "./support";

const store = (admin: Person, entries: string[][]) =>
  admin.api("PUT", "/glossary", { entries: entries.map((terms) => ({ terms })) });

async function stored(admin: Person) {
  const { entries } = await admin.api<{ entries: { terms: string[] }[] }>("GET", "/glossary");
  return entries.map(({ terms }) => terms);
}

/** A toast is a dialog too. */
const formDialog = (page: Page) => page.getByRole("dialog").filter({ has: page.locator("form") });

async function submit(page: Page, button: string, text?: string) {
  const dialog = formDialog(page);
  if (text !== undefined) await dialog.getByRole("textbox").fill(text);
  await dialog.getByRole("button", { name: button, exact: true }).click();
}

test("an admin pastes, edits, filters and removes entries", async ({ page, admin }) => {
  const dialog = formDialog(page);
  await admin.visit(page, "/admin/glossary");
  await expect(page.getByText("No entries yet")).toBeVisible();
  await expect(page.getByText("Terms show in anyone's score explanations")).toBeVisible();
  await inspect(page, "glossary-empty");

  await page.getByRole("button", { name: "Add entries" }).click();
  await submit(page, "Add", "PTO, leave\n\nalone, alone");
  await expect(dialog.getByRole("alert")).toHaveText(/^Line 3 \(alone\): An entry needs at least two/);
  await inspect(page, "glossary-add");
  const pasted = `PTO, paid time off\n年假，带薪休假、AL\n\t\t\nPO\tpurchase order\t\npaid time off,PTO\n"Acme, Inc.", ${HOSTILE}`;
  await submit(page, "Add", pasted);
  await expect(page.getByText("Added 4 entries; 1 already there")).toBeVisible();
  await expect(dialog).toBeHidden();
  await expect(page.getByText(HOSTILE)).toBeVisible();
  await inspect(page, "glossary-full");

  await page.getByRole("searchbox", { name: "Filter terms" }).fill("ＡＣＭＥ");
  await expect(page.getByText("1 of 4 entries")).toBeVisible();
  await page.getByRole("button", { name: /^Edit/ }).click();
  await submit(page, "Save", `${await dialog.getByRole("textbox").inputValue()}, 艾克米`);
  await expect(dialog).toBeHidden();
  await page.getByRole("searchbox", { name: "Filter terms" }).fill("purchase");
  await page.getByRole("button", { name: /^Remove/ }).click();
  await submit(page, "Remove");
  await expect(page.getByText("0 of 3 entries")).toBeVisible();
  expect(await stored(admin)).toEqual([
    ["PTO", "paid time off"],
    ["年假", "带薪休假", "AL"],
    ["Acme, Inc.", HOSTILE, "艾克米"],
  ]);

  await page.goto("/admin/audit");
  await expect(page.getByRole("table").getByText("Change the glossary")).toHaveCount(3);
  await expect(page.getByRole("table").getByText("View the glossary").first()).toBeVisible();
});

test("a stale edit loses neither what was typed nor the other change", async ({ page, admin }) => {
  const dialog = formDialog(page);
  await store(admin, [["PTO", "leave"]]);
  await admin.visit(page, "/admin/glossary");
  await page.getByRole("button", { name: "Edit PTO, leave" }).click();
  await store(admin, [
    ["PO", "order"],
    ["PTO", "leave"],
  ]);
  await submit(page, "Save", "PTO, leave, 年假");
  await expect(dialog.getByRole("alert")).toContainText("Somebody else has changed the glossary");
  await submit(page, "Save");
  await expect(dialog).toBeHidden();
  expect(await stored(admin)).toEqual([
    ["PO", "order"],
    ["PTO", "leave", "年假"],
  ]);

  await page.getByRole("button", { name: "Edit PO, order" }).click();
  await store(admin, []);
  await submit(page, "Save", "PO, purchase order");
  await expect(dialog).toContainText("This entry has since been changed or removed");
  await inspect(page, "glossary-stale");
  await submit(page, "Save");
  await expect(dialog).toBeHidden();
  expect(await stored(admin)).toEqual([["PO", "purchase order"]]);
});

test("ten thousand entries can be pasted, found and edited", async ({ page, admin }) => {
  const lines = Array.from({ length: 10_000 }, (_, at) => `part${at}\t零件${at}号`);
  await admin.visit(page, "/admin/glossary");
  await page.getByRole("button", { name: "Add entries" }).click();
  // Playwright's own way of filling enters the lines one by one.
  await page
    .getByRole("dialog")
    .getByRole("textbox")
    .evaluate((box: HTMLTextAreaElement, text) => {
      box.value = text;
    }, lines.join("\n"));
  await submit(page, "Add");
  await expect(page.getByText("10,000 entries", { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(page.getByRole("row")).toHaveCount(101);

  await page.getByRole("searchbox", { name: "Filter terms" }).fill("零件9999");
  await page.getByRole("button", { name: "Edit part9999" }).click();
  await submit(page, "Save", "part9999, 零件9999号, last");
  await expect(page.getByRole("row").last()).toContainText("last");
  await page.getByRole("button", { name: "Add entries" }).click();
  await submit(page, "Add", "one, more");
  await expect(page.getByRole("alert")).toContainText("holds 10,000 at most");
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN" });

  test("an admin adds entries, and an auditor only reads them", async ({ page, admin }) => {
    await admin.visit(page, "/admin/glossary");
    await page.getByRole("button", { name: "添加词条" }).click();
    await submit(page, "添加", "年假，PTO\n采购订单，——");
    await expect(page.getByRole("alert")).toContainText("第 2 行");
    await inspect(page, "zh-glossary-add");
    await submit(page, "添加", "年假，PTO\n采购订单，PO");
    await expect(page.getByText("共 2 个词条")).toBeVisible();

    const auditor = await admin.addPerson("Auditor", "auditor@example.com", "auditor");
    await auditor.visit(page, "/admin/glossary");
    await expect(page.getByText("采购订单")).toBeVisible();
    await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
    await inspect(page, "zh-glossary-auditor");
  });
});
