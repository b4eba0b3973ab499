// The search page and the overview, on a server that has models.
import { test as base, expect, inspect, type Person } from "./support";
import { startModels } from "./support/models";
import { startServer } from "./support/server";

const test = base.extend<object, { models: Awaited<ReturnType<typeof startModels>> }>({
  models: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern to learn what a fixture needs
    async ({}, use) => {
      const models = await startModels();
      await use(models);
      await models.stop();
    },
    { scope: "worker" },
  ],
  server: async ({ models }, use) => {
    const server = await startServer(models.settings);
    await use(server);
    await server.stop();
  },
});

test.afterEach(({ models }) => {
  models.failOn = undefined;
});

async function furnish(admin: Person) {
  await admin.addSpace("hr", "People");
  await admin.write(
    "hr",
    "leave.md",
    "# Time off\n\nEveryone has twenty days of paid vacation. 年假二十天。",
  );
  await admin.write("hr", "cars.md", "# Cars\n\nParking is behind the warehouse.");
}

const WORDS = {
  "en-US": {
    why: "Why this result?",
    shares: ["Keywords", "Meaning", "Reranker", "Score"],
    similar: "similarity to your question is 1.00",
    doubt: "Nothing matches closely",
    every: "Show every keyword match",
    best: "Show the best matches",
    waiting: "2 of 3 passages embedded · 1 document waiting",
    failing: "The model failed",
    partly: "not indexed by meaning yet, and",
    assumed: "estimated from its keywords",
    fallback: "match your words only",
    unranked: "The reranker is unavailable",
    current: "Up to date",
  },
  "zh-CN": {
    why: "为什么有这条结果？",
    shares: ["关键词", "语义", "重排序", "得分"],
    similar: "相似度为 1.00",
    doubt: "没有高度相关的内容",
    every: "显示所有关键词匹配",
    best: "显示最佳匹配",
    waiting: "已处理 2 / 3 个段落 · 1 篇文档等待中",
    failing: "模型最近一次调用失败",
    partly: "部分文档尚未建立语义索引",
    assumed: "根据关键词估算",
    fallback: "仅按关键词匹配",
    unranked: "重排序模型暂时不可用",
    current: "已是最新",
  },
};

for (const [locale, words] of Object.entries(WORDS)) {
  test.describe(locale, () => {
    test.use({ locale });

    test("a hit explains its meaning, and a doubtful search offers keywords", async ({ page, admin }) => {
      await furnish(admin);
      const main = page.getByRole("main");
      await admin.visit(page, "/?q=paid+holiday");
      await main.getByText(words.why).click();
      await expect(main.locator("dt")).toHaveText(words.shares);
      await expect(main.getByText(words.similar)).toBeVisible();
      await inspect(page, `${locale}-meaning-explained`);

      await page.goto("/?q=commute&space=hr");
      await expect(main.getByText(words.doubt)).toBeVisible();
      await expect(main.getByRole("link", { name: "Cars" })).toBeVisible();
      await inspect(page, `${locale}-meaning-doubtful`);
      await main.getByRole("link", { name: words.every }).click();
      await expect(page).toHaveURL("/?mode=keywords&q=commute&space=hr");
      await expect(main.getByRole("link", { name: "Cars" })).toBeHidden();
      await main.getByRole("link", { name: words.best }).click();
      await expect(main.getByRole("link", { name: "Cars" })).toBeVisible();

      await page.goBack();
      await main.getByRole("searchbox").fill("holiday");
      await page.keyboard.press("Enter");
      await expect(page).toHaveURL("/?q=holiday&space=hr");
      await expect(main.getByRole("link", { name: "Time off" })).toBeVisible();
    });

    test("a failing model shows in searches and in the backlog", async ({ page, admin, models }) => {
      await furnish(admin);
      const main = page.getByRole("main");
      models.failOn = /Soup|warehouse/;
      await admin.api("POST", "/spaces/hr/documents", {
        documents: [{ path: "lunch.md", text: "Soup at noon." }],
      });
      await admin.visit(page, "/admin");
      await expect(main.getByText(words.waiting)).toBeVisible();
      await expect(main.getByRole("alert")).toContainText(words.failing);
      await expect(main.getByText("tiny-embedder")).toBeVisible();
      await expect(main.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "66");
      await main.getByRole("alert").scrollIntoViewIfNeeded();
      await inspect(page, `${locale}-embedding-failing`);

      await page.goto("/?q=noon");
      await expect(main.getByText(words.partly)).toBeVisible();
      await main.getByText(words.why).first().click();
      await expect(main.getByText(words.assumed)).toBeVisible();
      await page.goto("/?q=warehouse");
      await expect(main.getByText(words.fallback)).toBeVisible();
      await expect(main.getByText(words.unranked)).toBeVisible();
      await expect(main.getByRole("link", { name: "Cars" })).toBeVisible();
      await inspect(page, `${locale}-meaning-failing`);

      await page.goto("/admin");
      await expect(main.getByText(words.waiting)).toBeVisible();
      models.failOn = undefined;
      await expect(main.getByText(words.current)).toBeVisible({ timeout: 40_000 });
      await expect(main.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "100");
    });
  });
}
