// The server's messages, which are in English and worded for the command line.

import { language } from "./words.js";

const PLACES = [
  [/game (\d+)/, "第 $1 局"],
  [/move (\d+) of Red/, "红方第 $1 回合"],
  [/move (\d+) of Black/, "黑方第 $1 回合"],
  [/move (\d+)(?::| is)/, "第 $1 步"],
  [/.*line (\d+)/, "第 $1 行"],
];

/** The first that fits is shown. */
const CAUSES = [
  [/no game or position/, "文件中没有对局或局面"],
  [/no board for chess/, "这是国际象棋，本棋盘只支持象棋和点格棋"],
  [/could hold/, "无法判断是哪一种棋"],
  [/the (.+) format is not supported/, "不支持 $1 格式，请导出为 PGN 或 XQF"],
  [/binary data|archive|compressed/, "这不是文本文件"],
  [/`([^`]+)` is not a legal move/, "“$1”不是合法的着法"],
  [/`([^`]+)` is not a move/, "无法识别着法“$1”"],
  [/`([^`]+)` is ambiguous/, "着法“$1”有歧义"],
  [/out of turn/, "未轮到这一方"],
  [/lacks its|closes nothing|not closed/, "括号或引号不成对"],
  [/FEN `|edges|POSITION block|binit/, "局面有误"],
  [/wrong winner|Result tag|Score is/, "记录的结果与着法不符"],
  [/is a move missing/, "可能漏了一步"],
  [/ranks/, "请核对坐标是 0–9 还是 1–10"],
  [/not to move/, "已按着法改变先行方"],
  [/JSON/, "不是有效的 JSON"],
  [/`([^`]+)`/, "请检查“$1”"],
  [/^/, "内容有误，详见原文"],
];

/** A message's `text` in the page's language, and the `original` if that is another. */
export function explain(message) {
  const text = message.replace(/(;|, or) [^;,]*--(game|encoding)[^;]*/g, "");
  if (language() === "en" || !/^[ -~]/.test(text)) return { text };
  const translate = ([pattern, words]) => text.match(pattern)?.[0].replace(pattern, words);
  const parts = [...PLACES.map(translate), CAUSES.map(translate).find(Boolean)];
  return { text: `${parts.filter(Boolean).join("，")}。`, original: text };
}
