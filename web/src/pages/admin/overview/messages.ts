import { defineMessages, plural } from "~/i18n";

export const messages = defineMessages({
  en: {
    title: "Overview",
    size: (people: number, spaces: number, documents: number) =>
      [plural(people, "person", "people"), plural(spaces, "space"), plural(documents, "document")].join(
        " · ",
      ),
    period: "Period",
    periods: { 7: "Last 7 days", 30: "Last 30 days", 90: "Last 90 days" },
    use: "Use",
    useHint: "By day, in UTC.",
    series: {
      searches: "Searches",
      active_people: "Active people",
      refusals: "Refusals",
      failed_files: "Files that could not be read",
    },
    peak: (count: string) => `Peak ${count}`,
    seeEvents: (series: string) => `${series} in the audit log`,
    ingestion: "Ingestion",
    ingestionHint: "Documents by the state of their newest upload.",
    states: { ready: "Ready", processing: "Waiting", failed: "Failed" },
    embedding: {
      title: "Search by meaning",
      hint: "Passages are embedded in the background. Until then they are found by their keywords.",
      off: "Search by meaning is off: the server has no embedding model.",
      model: "Model",
      states: { current: "Up to date", working: "Catching up", failing: "Failing" },
      done: (done: number, all: number) =>
        `${done.toLocaleString("en")} of ${plural(all, "passage")} embedded`,
      waiting: (documents: number) => `${plural(documents, "document")} waiting`,
      failing:
        "The model failed when it was last used. Searches use keywords alone until it works again. The server's log has the cause.",
    },
    setup: "Get to your first search",
    progress: (done: number, all: number) => `${done} of ${all} done`,
    stepDone: "Done",
    steps: {
      has_space: ["Create a space", "A space holds one team's or project's documents.", "Go to spaces"],
      has_document: [
        "Add documents",
        "Open the space, then drag in files or write a note.",
        "Choose a space",
      ],
      has_colleague: [
        "Invite a colleague",
        "Send them a one-time link, or import everyone at once.",
        "Go to people",
      ],
      has_shared: ["Give access", "Nobody reads a space until its Access tab names them.", "Choose a space"],
      has_searched: ["Search", "Try a few words from a document, here or from an assistant.", "Go to search"],
    },
  },
  zh: {
    title: "概览",
    size: (people, spaces, documents) =>
      `${people.toLocaleString("zh")} 名成员 · ${spaces.toLocaleString("zh")} 个空间 · ${documents.toLocaleString("zh")} 篇文档`,
    period: "时间范围",
    periods: { 7: "最近 7 天", 30: "最近 30 天", 90: "最近 90 天" },
    use: "使用情况",
    useHint: "按 UTC 日期统计。",
    series: {
      searches: "搜索次数",
      active_people: "活跃成员",
      refusals: "被拒绝的调用",
      failed_files: "无法读取的文件",
    },
    peak: (count) => `峰值 ${count}`,
    seeEvents: (series) => `在审计日志中查看${series}`,
    ingestion: "文档处理",
    ingestionHint: "按每篇文档最近一次上传的状态统计。",
    states: { ready: "已就绪", processing: "等待中", failed: "失败" },
    embedding: {
      title: "语义搜索",
      hint: "段落在后台生成向量，完成之前可通过关键词找到。",
      off: "语义搜索未开启：服务器没有配置嵌入模型。",
      model: "模型",
      states: { current: "已是最新", working: "处理中", failing: "故障" },
      done: (done, all) => `已处理 ${done.toLocaleString("zh")} / ${all.toLocaleString("zh")} 个段落`,
      waiting: (documents) => `${documents.toLocaleString("zh")} 篇文档等待中`,
      failing: "模型最近一次调用失败，恢复之前搜索只使用关键词。原因见服务器日志。",
    },
    setup: "完成第一次搜索",
    progress: (done, all) => `已完成 ${done} / ${all}`,
    stepDone: "已完成",
    steps: {
      has_space: ["创建空间", "一个空间存放一个团队或项目的文档。", "前往空间"],
      has_document: ["添加文档", "打开空间，拖入文件或写一篇笔记。", "选择空间"],
      has_colleague: ["邀请同事", "发送一次性链接，或一次导入全部成员。", "前往成员"],
      has_shared: ["授予权限", "只有在空间中获得授权的人才能阅读其中的文档。", "选择空间"],
      has_searched: ["搜索", "在这里或通过助手，搜索文档中的几个词。", "前往搜索"],
    },
  },
});
