// Every word on the page, as [English, Chinese]. Numbers in braces are filled in.

const WORDS = {
  otherLanguage: ["中文", "English"],
  game: ["Game", "棋种"],
  board: ["Board", "棋盘"],
  red: ["Red", "红方"],
  black: ["Black", "黑方"],
  blue: ["Blue", "蓝方"],
  redMark: ["R", "红"],
  blueMark: ["B", "蓝"],
  you: ["You", "你"],
  role: ["Who plays", "对弈方式"],
  playAs: ["Play {0}", "执{0}"],
  both: ["Both sides", "双人"],
  watch: ["Watch", "观战"],
  strength: ["Engine strength", "引擎棋力"],
  depth: ["{0} · depth {1}", "{0} · {1} 层"],
  seconds: ["{0} · {1} s", "{0} · {1} 秒"],
  novice: ["Novice", "入门"],
  casual: ["Casual", "初级"],
  keen: ["Keen", "中级"],
  strong: ["Strong", "高级"],
  stronger: ["Stronger", "更强"],
  strongest: ["Strongest", "最强"],
  weights: ["Weights", "权重"],
  handSet: ["Hand-set", "手工权重"],
  shipped: ["Shipped", "内置调优"],
  book: ["Opening book", "开局库"],
  letters: ["Letters on pieces", "字母棋子"],
  undo: ["Undo", "悔棋"],
  redo: ["Redo", "重做"],
  hint: ["Hint", "提示"],
  flip: ["Flip", "翻转"],
  pause: ["Pause", "暂停"],
  resume: ["Play on", "继续"],
  newGame: ["New game", "新局"],
  moves: ["Moves", "着法"],
  evaluation: ["Evaluation", "局面评估"],
  forRed: ["For Red", "红方视角"],
  total: ["Total", "总分"],
  rest: ["Not linear", "非线性部分"],
  files: ["Records, weights and position", "棋谱、权重与局面"],
  loadRecord: ["Load a record", "载入棋谱"],
  saveRecord: ["Save the record", "保存棋谱"],
  loadWeights: ["Load weights", "载入权重"],
  collection: ["Games in the file", "文件中的对局"],
  format: ["Format", "格式"],
  chinese: ["PGN, Chinese moves", "PGN，中文着法"],
  wxf: ["PGN, WXF moves", "PGN，WXF 着法"],
  iccs: ["PGN, ICCS moves", "PGN，ICCS 着法"],
  championship: ["Championship record", "博弈大赛棋谱"],
  "championship-2017": ["Championship, 2017", "博弈大赛棋谱（2017）"],
  position: ["Position", "局面"],
  setPosition: ["Set up", "摆棋"],
  keys: [
    "On the board, arrows move the cursor and Enter plays. U undo, R redo, H hint, F flip.",
    "在棋盘上用方向键移动光标，回车落子。U 悔棋，R 重做，H 提示，F 翻转。",
  ],
  toMove: ["{0} to move", "轮到{0}"],
  thinking: ["{0} is thinking…", "{0}思考中…"],
  check: ["Check! {0}", "将军！{0}"],
  wins: ["{0} wins: {1}", "{0}胜：{1}"],
  draw: ["Draw: {0}", "和棋：{0}"],
  illegal: ["That move is not legal.", "不能这样走。"],
  taken: ["That edge is already drawn.", "这条边已经画过了。"],
  hintPending: ["Looking for a hint…", "正在寻找提示…"],
  hinted: ["Hint: {0}", "提示：{0}"],
  loaded: ["Games read: {0}. Skipped: {1}.", "已读入 {0} 局，跳过 {1} 局。"],
  more: ["The rest of the file was not read.", "文件的其余部分未读入。"],
  weightsLoaded: ["{0} is now in the weights menus.", "{0} 已加入权重菜单。"],
  offline: ["The server does not answer. Is evoply play still running?", "服务器没有响应。evoply play 还在运行吗？"],
  tooLarge: ["The file is larger than {0} MB.", "文件超过 {0} MB。"],
  empty: ["empty", "空"],
  drawn: ["drawn", "已画"],

  // The server's own names: pieces, endings and groups of weights.
  king: ["king", "将帅"],
  advisor: ["advisor", "士"],
  elephant: ["elephant", "象"],
  horse: ["horse", "马"],
  rook: ["rook", "车"],
  cannon: ["cannon", "炮"],
  pawn: ["pawn", "兵卒"],
  checkmate: ["checkmate", "将死"],
  stalemate: ["stalemate", "困毙"],
  repetition: ["repetition", "重复局面"],
  "perpetual check": ["perpetual check", "对方长将"],
  "perpetual chase": ["perpetual chase", "对方长捉"],
  "120 plies without a capture": ["60 moves without a capture", "六十回合未吃子"],
  "no attacking pieces": ["no attacking pieces", "双方均无进攻子力"],
  "more boxes": ["more boxes", "得格更多"],
  "equal boxes": ["equal boxes", "得格相同"],
  material: ["material", "子力"],
  mobility: ["mobility", "机动性"],
  pawns: ["pawns", "兵卒"],
  activity: ["activity", "活跃度"],
  cannons: ["cannons", "炮的威胁"],
  king_safety: ["king safety", "将帅安全"],
  guards: ["guards", "士象"],
  squares: ["{0} placement", "{0}的位置"],
  parity: ["parity", "奇偶性"],
  control: ["control", "控制权"],
  chains: ["chains", "链与环"],
  boxes: ["boxes", "格子"],
  dispersion: ["dispersion", "离散度"],
  anchor: ["boxes won", "已得格"],
  forecast: ["forecast", "预估"],
};

const LANGUAGES = ["en", "zh"];
let current = localStorage.getItem("language") ?? navigator.language.slice(0, 2);

export const language = () => (LANGUAGES.includes(current) ? current : "en");

export function switchLanguage() {
  current = language() === "en" ? "zh" : "en";
  localStorage.setItem("language", current);
}

/** A word with no entry, such as a new group of weights, stands for itself. */
export function say(key, ...values) {
  const text = WORDS[key]?.[LANGUAGES.indexOf(language())] ?? key.replaceAll("_", " ");
  return text.replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export const addWords = (words) => Object.assign(WORDS, words);
