// What the search page says about a search, on a server without models.
import { expect, inspect, test } from "./support";

test("a correction is told, and scores are explained only when asked", async ({ page, admin }) => {
  await admin.addSpace("hr", "People");
  await admin.write("hr", "leave.md", "# Leave\n\nVacation needs the approval of your manager.");
  await admin.write("hr", "costs.md", "# Costs\n\nYour manager signs each claim.");
  await admin.api("PUT", "/glossary", { entries: [{ terms: ["PTO", "vacation"] }] });
  let explained = 0;
  page.on("request", (request) => {
    if (request.postData()?.includes('"explain":true')) explained++;
  });

  await admin.visit(page, "/?q=PTO+aproval+manager");
  await expect(page.getByText("Searched for “approval” instead of “aproval”.")).toBeVisible();
  const why = page.getByText("Why this result?");
  await expect(why).toHaveCount(2);
  expect(explained).toBe(0);
  await why.first().click();
  const first = page.locator("details").first();
  await expect(first).toContainText("vacation a synonym from the glossary");
  await expect(first).toContainText("approval your word, with its spelling corrected");
  await expect(first).toContainText("manager as you typed it");
  await expect(first.locator("dt")).toHaveText(["Keywords", "Score"]);
  await why.last().press("Enter");
  await expect(page.locator("details").last()).toContainText("manager as you typed it");
  expect(explained).toBe(1);
  await inspect(page, "search-explained");

  await page.goto("/");
  await expect(page.getByRole("link", { name: "Costs" })).toBeVisible();
  await expect(why).toHaveCount(0);
  await page.goto("/admin");
  await expect(page.getByText("Search by meaning is off")).toBeVisible();
});

test("a hit on a later page is explained, and one that has gone says so", async ({ page, admin }) => {
  await admin.addSpace("zoo", "Zoo");
  const documents = Array.from({ length: 22 }, (_, at) => ({ path: `${at}.md`, text: `Otter number ${at}` }));
  await admin.api("POST", "/spaces/zoo/documents?wait=true", { documents });
  await admin.visit(page, "/?q=otter");
  await page.getByRole("button", { name: "Show more" }).click();
  const why = page.getByText("Why this result?");
  await why.nth(21).click();
  await expect(page.locator("details").nth(21)).toContainText("otter as you typed it");

  const { results } = await admin.api<{ results: [{ id: string }] }>("POST", "/search", { query: "otter" });
  await admin.api("DELETE", `/documents/${results[0].id}`);
  await why.first().click();
  await expect(page.getByText("The results have changed")).toBeVisible();
});
