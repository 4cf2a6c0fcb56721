//! Every word of evoply's own on a page, in a picture or in a table, in English and in Chinese.
//!
//! Each key becomes a method of [`Language`], as in `lang.to_go_on(command)`. The compiler refuses
//! an unknown key, and a text that leaves out one of its arguments or names another.

use std::fmt::Display;

use super::language::Language;

macro_rules! messages {
    ($($key:ident $(($($argument:ident),+))?: $english:literal $chinese:literal)*) => {
        impl Language {
            $(pub fn $key(self $($(, $argument: impl Display)+)?) -> String {
                match self {
                    Self::En => format!($english $($(, $argument = $argument)+)?),
                    Self::Zh => format!($chinese $($(, $argument = $argument)+)?),
                }
            })*
        }
    };
}

/// The same for the headings of a table's columns.
macro_rules! headings {
    ($($key:ident: $($english:literal $chinese:literal),+;)*) => {
        impl Language {
            $(pub fn $key(self) -> Vec<String> {
                [$([$english, $chinese]),+].map(|heading| self.pick(heading).into()).into()
            })*
        }
    };
}

headings! {
    run_facts: "Game" "棋种", "Optimiser" "优化器", "Seed" "随机种子", "Weights tuned" "调优的权重",
        "Generations" "代数", "Tuning games" "调优对局", "Measuring games" "测量对局", "Tuning time" "调优用时";
    overlay_columns: "Run" "调优", "Game" "棋种", "Optimiser" "优化器", "Seed" "随机种子",
        "Games" "对局数", "Verdict" "结论", "Elo" "Elo", "95% interval" "95% 区间", "At" "条件";
    reversion_columns: "Put back to the start" "还原为初始值", "Elo lost" "损失的 Elo",
        "95% interval" "95% 区间", "" "", "Games" "对局数", "Loss" "损失";
    weight_columns: "#" "#", "Weight" "权重", "Before" "调优前", "After" "调优后", "Change" "变化",
        "Range" "范围", "" "", "Path" "轨迹";
    table_columns: "Table" "权重表", "Changed" "改动数", "Mean change" "平均变化", "Of the range" "占范围",
        "Largest change" "最大变化", "Each weight's change" "各权重的变化";
    study_facts: "Game" "棋种", "Games in each run" "每次调优的对局数", "Seeds" "种子数";
    seed_columns: "Set-up" "设置", "Mean Elo (95% interval)" "平均 Elo（95% 区间）", "Each seed" "各随机种子";
    measure_columns: "Set-up" "设置", "Seeds" "种子数", "Mean" "均值", "SD" "标准差", "95% interval" "95% 区间",
        "Difference" "差值", "95% interval" "95% 区间", "p" "p", "Finding" "结论";
    event_facts: "Game" "棋种", "Seed" "随机种子";
    match_facts: "Games" "对局数", "Won, drawn, lost" "胜、和、负", "Pairs by points" "按得分的对局对数";
    experiment_columns: "match" "比赛", "at" "条件", "wins" "胜", "draws" "和", "losses" "负", "Elo (95%)" "Elo（95%）",
        "nodes a" "a 的节点", "nodes b" "b 的节点", "ms a" "a 的毫秒", "ms b" "b 的毫秒";
    player_columns: "Player" "选手", "Set-up" "设置";
    ranking_facts: "Players" "选手数", "Games" "对局数";
    rating_columns: "Player" "选手", "Elo" "Elo", "95% interval" "95% 区间", "Games" "对局数", "Score" "得分率";
}

messages! {
    range(low, high): "{low} to {high}" "{low} 至 {high}"
    share(part, whole): "{part} of {whole}" "{part} / {whole}"
    drawn_on(time): "drawn on {time}" "绘制于 {time}"

    // The state of any work.
    unfinished(progress, headline): "Unfinished, after {progress}: {headline}" "尚未完成（{progress}）：{headline}"
    going(time, folder): "As of {time}, work was going on. This page is redrawn from time to time, but not after a kill. To be sure: evoply report {folder}" "截至 {time}，仍在进行。本页不时重绘，但进程被终止后不再更新。立即重绘：evoply report {folder}"
    to_go_on(folder): "It has stopped. To go on: evoply resume {folder}" "已停止。继续：evoply resume {folder}"

    // A run's verdict.
    gain: "gain" "有提升"
    no_gain_shown: "no gain shown" "未显示提升"
    loss: "loss" "变弱"
    evidence(elo, limit, interval, games): "{elo} Elo at {limit} (95% interval {interval}, {games})" "{limit} 下 {elo} Elo（95% 区间 {interval}，{games}）"
    gain_headline(evidence): "Gain: the tuned weights beat the starting weights by {evidence}." "有提升：调优后的权重强于初始权重，{evidence}。"
    no_gain_headline(evidence): "No gain shown: against the starting weights, the tuned ones measured {evidence}." "未显示提升：调优后的权重对初始权重，{evidence}。"
    loss_headline(evidence): "Loss: the tuned weights are weaker than the starting weights, at {evidence}." "变弱：调优后的权重弱于初始权重，{evidence}。"
    start_kept(limit): "No gain shown at {limit}: the result is the starting weights." "{limit} 下未显示提升：结果即初始权重。"
    tuned_met_start(games, limit): "The tuned weights played the starting weights in {games} at {limit}, in pairs with the sides swapped." "调优后的权重与初始权重在 {limit} 下对弈 {games}，每两局交换先后手。"
    played_by(met, game, player): "{met} The game was {game}, and both sides were played by {player}." "{met}棋种为 {game}，双方均由 {player} 执行。"
    refereed_by(met, referee): "{met} The games were played by {referee}." "{met}对局由 {referee} 进行。"
    win_rate_was(rate, interval): "For the tuned weights, the win rate was {rate} (95% interval {interval}), counting a draw as half a win." "调优后的权重胜率为 {rate}（95% 区间 {interval}），和棋算半局胜。"
    made_the_gain(games, causes): "These weights made the gain, as {games} with some put back to their start showed: {causes}. Weights act together, so these need not add up." "把部分权重还原为初始值后又下了 {games}，表明提升来自：{causes}。权重相互影响，各项之和未必等于总提升。"
    cause(name, elo, interval): "{name}, worth {elo} Elo ({interval})" "{name}，价值 {elo} Elo（{interval}）"
    moved_furthest(weights, folder): "These weights moved furthest: {weights}. To measure which made the gain: evoply explain {folder}" "变化最大的权重：{weights}。测量哪些权重带来了提升：evoply explain {folder}"
    verdict_accepted(hypothesis, llr): "The SPRT accepted {hypothesis}, with an LLR of {llr:.2}." "SPRT 接受 {hypothesis}，LLR 为 {llr:.2}。"
    verdict_undecided(llr): "The SPRT did not decide; its LLR is {llr:.2}." "SPRT 未得出结论，LLR 为 {llr:.2}。"
    one_step_deeper(finding, evidence): "One step deeper: {finding}, {evidence}." "再深一级：{finding}，{evidence}。"
    at_equal_time(evidence): "At equal time: {evidence}." "相同用时：{evidence}。"
    no_change_proposed: "Tuning proposed no change." "调优未提出任何改动。"
    step_withdrawn(elo): "The chosen step measured {elo} Elo in the verdict, a loss, so it was taken back." "所选步长在检验中为 {elo} Elo，属于变弱，因此已撤回。"
    step_chosen(games, percent): "{games} at the target chose to go {percent:.0}% of the way that tuning proposed." "目标条件下的 {games}对局决定采用调优所提改动的 {percent:.0}%。"
    effort(nodes, ms, start_nodes, start_ms): "A move took {nodes:.0} nodes and {ms:.2} ms with the tuned weights, and {start_nodes:.0} nodes and {start_ms:.2} ms with the starting ones." "调优后的权重每步 {nodes:.0} 个节点、{ms:.2} 毫秒；初始权重每步 {start_nodes:.0} 个节点、{start_ms:.2} 毫秒。"
    inert(names): "These weights changed nothing, and were held at their start: {names}." "以下权重不起作用，保持初始值：{names}。"
    simulated(elo): "The games were simulated; the optimum is {elo:.1} Elo further." "对局为模拟；距最优还差 {elo:.1} Elo。"
    fresh_openings: "Both matches used openings that tuning never saw." "两场比赛所用的开局均未在调优中出现。"
    games_unchecked: "The referee does not name its games, and they were not checked for repeats." "裁判程序未标识对局，也未检查对局是否重复。"
    games_named: "The referee named its games, so repeats were left out." "裁判程序标识了对局，重复的对局已剔除。"
    games_nudged(games): "The referee does not name its games, so {games} with nudged weights tested the result." "裁判程序未标识对局，因此另用微扰后的权重下了 {games}来检验结果。"
    nudges_differed: "Their results differed beyond chance, as when a referee has few distinct games, so the intervals are wider." "各组结果的差异超出偶然，通常说明不同的对局很少，因此区间已加宽。"
    overturned(limit): "The difference at {limit} did not stand that test, so it is no finding." "{limit} 下的差距未通过该检验，不能作为结论。"
    searched_more: "The side that won searched clearly more, which is free at a fixed depth. Choose a target in time or nodes." "胜方的搜索量明显更大，而固定深度下多搜索没有代价。请以时间或节点数为目标条件。"
    few_count(counted, games): "Only {counted} of its {games} count; the others repeated a game or an opening." "{games}中仅 {counted} 局有效，其余重复了对局或开局。"
    seen_openings: "The openings were those of tuning, which may flatter the tuned weights." "开局与调优时相同，结果可能偏高。"
    few_openings(openings): "It rests on {openings}, and may not hold for others." "结论仅基于 {openings}，对其他开局未必成立。"
    one_cause(name, elo): "One weight, {name}, holds most of the gain of {elo:.0} Elo." "{elo:.0} Elo 的提升主要来自一个权重：{name}。"
    several_causes(names, elo): "Putting back any one of {names} loses most of the gain of {elo:.0} Elo." "还原 {names} 中的任何一个，都会失去 {elo:.0} Elo 提升的大部分。"
    network_is_cause(elo): "The network holds most of the gain of {elo:.0} Elo." "{elo:.0} Elo 的提升主要来自网络。"
    faults_listed(games): "A fault decided {games}; see faults.jsonl." "{games}由故障决定胜负，见 faults.jsonl。"
    rebuilt(games, what): "After {games} of tuning, {what} changed, and the run went on with --rebuilt." "调优 {games}后，{what} 发生变化，并以 --rebuilt 继续。"

    // A run without a verdict, and several runs.
    run_going(time, played, games): "No verdict yet: as of {time}, the run is going, and has played {played} of {games}." "尚无结论：截至 {time}，调优仍在进行，已下 {played} 局，共 {games}。"
    verdict_going(time): "No verdict yet: as of {time}, the verdict is being played." "尚无结论：截至 {time}，正在进行检验对局。"
    run_stopped(played, games): "No verdict yet: the run stopped after {played} of {games}." "尚无结论：调优在 {played} 局后停止，共 {games}。"
    curve_stood(games, elo, interval): "After {games} the learning curve stood at {elo} Elo (95% interval {interval})." "{games}后，学习曲线为 {elo} Elo（95% 区间 {interval}）。"
    earlier_verdict(games, finding, evidence): "weights.json and verdict.json still hold the result after {games}: {finding}, {evidence}." "weights.json 和 verdict.json 仍是 {games}后的结果：{finding}，{evidence}。"
    none_judged(runs): "None of the {runs} has a verdict yet." "{runs}均尚无结论。"
    with_a_verdict(runs): "{runs} with a verdict" "有结论的 {runs}"
    best_run(gains, runs, name, evidence): "{gains} of {runs} showed a gain; {name} measured highest, at {evidence}." "{runs}中 {gains} 次有提升；{name} 最高，{evidence}。"
    some_unjudged(time, runs): "As of {time}, {runs} had no verdict. This page is not redrawn." "截至 {time}，{runs}尚无结论。本页不会重绘。"
    order_may_be_luck(name): "Its interval overlaps that of {name}, so the order may be luck." "其区间与 {name} 重叠，排名可能出于偶然。"
    yardsticks_differ: "The runs differ in game, starting weights or top of the ladder, so each one's Elo is measured against its own yardstick." "各次调优的棋种、初始权重或最高一级不同，Elo 的基准也各不相同。"
    was_running: "was running" "进行中"
    stopped: "stopped" "已停止"

    // The sections on a run.
    what_mattered: "What mattered" "起作用的权重"
    reversions_note(games, limit): "The Elo that the tuned weights lose when some are put back to their start, from {games} at {limit}. Weights act together, so the rows need not add up." "把部分权重还原为初始值时损失的 Elo，来自 {limit} 下的 {games}。权重相互影响，各行之和未必等于总提升。"
    not_explained(folder): "Not measured. For a finished run: evoply explain {folder}" "未测量。调优完成后可运行：evoply explain {folder}"
    weight_group(name, weights): "group {name} ({weights} weights)" "权重组 {name}（{weights} 个）"
    shown: "shown" "显著"
    not_shown: "not shown" "不显著"
    before_and_after: "Weights before and after" "调优前后的权重"
    ranges_note: "The largest change within its range comes first. On each range, the ring is the start and the dot the tuned value. A weight without any effect can drift far too." "在各自范围内变化最大的排在最前。每个范围上，圆环为初始值，圆点为调优值。毫无作用的权重也可能漂移很远。"
    at_its_limit: "at its limit" "已到边界"
    beyond_the_range: "The best value may lie outside the range" "最佳值可能在范围之外"
    frozen_weights(count): "Frozen weights ({count})" "固定的权重（{count}）"
    tables: "What changed, table by table" "各权重表的变化"
    tables_note: "The table whose weights moved furthest within their ranges comes first. Open a row for its values and their change, with the first row at the top. Blue is above zero and orange below, on a scale for each table. Weights outside tables are listed further down." "权重在各自范围内变化最大的表排在最前。展开一行可查看数值及其变化，表的第一行在最上方。蓝色为正，橙色为负，各表单独取色阶。不属于任何表的权重列在下文。"
    unchanged: "unchanged" "未改动"
    at_their_limit(count): "{count} at a limit" "{count} 个已到边界"
    value: "value" "数值"
    change: "change" "变化"
    on_board(number, view): "board {number}, {view}" "第 {number} 面，{view}"
    faults: "Faults" "故障"
    no_faults: "No game was lost by a crash, a stall, an illegal move or on time." "没有对局因崩溃、无响应、非法着法或超时而判负。"
    faults_decided(games, kinds): "A fault decided {games} ({kinds})." "{games}由故障决定胜负（{kinds}）。"
    first_faults(count): "The first {count} follow; faults.jsonl has them all." "以下为前 {count} 条，全部见 faults.jsonl。"
    repeat_run: "Repeat this run" "重现本次调优"
    budget_was_changed: "The budget was changed before it was spent, so no command repeats this run exactly." "预算在用完之前被修改过，因此没有命令能精确重现本次调优。"
    clock_limited: "Time or chance had a part in the games, so the same command will play others." "对局受时间或随机因素影响，同一命令会下出不同的对局。"
    full_config: "config.toml, with the seed and every default filled in" "config.toml，已填入随机种子和全部默认值"

    // A study.
    comparison_on(game): "Comparison on {game}" "{game} 上的对比"
    no_trial: "No trial has finished yet." "尚无试验完成。"
    gained(name, elo): "{name} gained {elo} Elo." "{name} 提升了 {elo} Elo。"
    clear_lead(best, elo, rival, lead, interval): "{best} did best, with {elo} Elo; its lead over {rival} of {lead} Elo (95% interval {interval}) is more than luck." "{best} 最好，为 {elo} Elo；领先 {rival} {lead} Elo（95% 区间 {interval}），并非偶然。"
    open_lead(best, elo, rival, lead, interval): "{best} did best, with {elo} Elo; its lead over {rival} of {lead} Elo (95% interval {interval}) may be luck." "{best} 最好，为 {elo} Elo；领先 {rival} {lead} Elo（95% 区间 {interval}），可能出于偶然。"
    untested_lead(best, elo, rival): "{best} did best, with {elo} Elo; its lead over {rival} cannot be judged without more seeds." "{best} 最好，为 {elo} Elo；需更多随机种子才能判断是否领先 {rival}。"
    same_runs(best, rival, elo): "{best} and {rival} played the same runs, with {elo} Elo." "{best} 与 {rival} 的调优过程完全相同，均为 {elo} Elo。"
    trials_warned(name, share, seed, warnings): "{name}: {share} trials have warnings. With seed {seed}: {warnings}" "{name}：{share} 次试验有警告。随机种子 {seed}：{warnings}"
    untested_set_up(name, twin): "{name} played the same runs as {twin}: what sets them apart had no effect here, so it was not tested." "{name} 与 {twin} 的调优过程完全相同：二者的差别在此不起作用，因此未得到检验。"
    extension_unfinished(time, games): "As of {time}, an extension to {games} had not finished. These are the results before it." "截至 {time}，延长到 {games}的调优尚未完成。以下是延长之前的结果。"
    study_terms: "Elo is over the starting weights. Intervals are across seeds, and differences are taken seed by seed." "Elo 以初始权重为基准。区间按随机种子计算，差值按种子配对。"
    elo_after_games(games): "Elo over the starting weights after {games} games." "{games} 局后相对初始权重的 Elo。"
    cpu_spent: "CPU seconds of tuning." "调优所用 CPU 秒数。"
    elo_after_seconds(seconds): "Elo on the learning curve after {seconds:.2} CPU seconds." "{seconds:.2} CPU 秒后学习曲线上的 Elo。"
    paired(title, baseline): "{title} Differences are from {baseline}, seed by seed." "{title}差值相对于 {baseline}，按种子配对。"
    corrected(title, baseline, count): "{title} Differences are from {baseline}, seed by seed, with intervals and p corrected for {count} comparisons (Bonferroni)." "{title}差值相对于 {baseline}，按种子配对；区间和 p 值已按 {count} 次比较作 Bonferroni 校正。"
    baseline: "baseline" "基线"
    higher: "higher" "更高"
    lower: "lower" "更低"
    no_effect: "no effect; same runs" "无作用；过程相同"
    needs_seeds(count): "open; needs {count} seeds" "未定；需 {count} 个种子"
    needs_more_seeds: "open; needs more seeds" "未定；需更多种子"
    too_small: "open; too small to settle" "未定；差距太小"
    summary_caption(game, games, seeds): "{game}, {games} games a run; means over {seeds} seed(s), with 95% intervals" "{game}，每次调优 {games} 局；{seeds} 个随机种子的均值，附 95% 区间"
    set_up: "Set-up" "设置"
    elo_gained: "Elo gained" "提升的 Elo"
    elo_left: "Elo left" "距最优的 Elo"
    games_to(target): "games to +{target}" "达到 +{target} 的局数"
    seconds_to(target): "CPU s to +{target}" "达到 +{target} 的 CPU 秒"
    cpu_s: "CPU s" "CPU 秒"
    in_optimiser: "in optimiser" "优化器占比"
    repeat_study: "Repeat this comparison" "重现本次对比"

    // A match or a tournament.
    match_of(game): "match, {game}" "比赛，{game}"
    tournament_of(game): "tournament, {game}" "多人赛，{game}"
    match_headline(first, elo, second, interval): "{first} measured {elo} Elo against {second} (95% interval {interval})." "{first} 对 {second} 为 {elo} Elo（95% 区间 {interval}）。"
    normalised_elo: "normalised Elo" "归一化 Elo"
    sprt(low, high, unit, alpha, beta): "{low} against {high} {unit}, α = {alpha}, β = {beta}" "{unit} {low} 对 {high}，α = {alpha}，β = {beta}"
    sprt_accepted(sprt, hypothesis, games): "The SPRT ({sprt}) accepted {hypothesis} after {games}. A test that stops itself tends to overstate the Elo." "SPRT（{sprt}）在 {games}后接受 {hypothesis}。自行停止的检验往往高估 Elo。"
    sprt_undecided(sprt): "The SPRT ({sprt}) has not decided." "SPRT（{sprt}）尚未得出结论。"
    not_all_played: "Not every player has played yet." "还有选手尚未参赛。"
    rated_highest(name, elo): "{name} is rated highest, at {elo} Elo." "{name} 等级分最高，为 {elo} Elo。"
    no_winner(best, rival): "No winner is shown: the intervals of {best} and {rival} overlap." "未能分出第一：{best} 与 {rival} 的区间重叠。"
    own_faults(name, lost, games, kinds): "{name} lost {lost} of {games} by its own faults ({kinds}), which its rating includes." "{name} 在 {games}中有 {lost} 局因自身故障判负（{kinds}），已计入其等级分。"
    sweep: "A clean sweep gives only a bound: the rating if one of its games had been drawn. It moves no other rating." "全胜或全负只能得出界限，即假设其中一局为和棋时的等级分。它不影响其他选手的等级分。"
    anchor: "anchor" "锚点"
    experiment_terms: "Results are a's; nodes and time are for one move." "结果以 a 方计；节点数和用时均为每步的均值。"
    points_against: "Points against" "对阵得分"

    // Pictures.
    nothing_measured: "nothing measured" "尚无测量"
    tuning_games: "games played in tuning" "调优对局数"
    match_games: "games" "对局数"
    generation: "generation" "代数"
    cpu_seconds: "CPU seconds" "CPU 秒"
    learning_curve: "Learning curve" "学习曲线"
    curve_note: "The recommended weights against the starting weights, always at the top of the ladder. Each line and its 95% interval are estimated from all these matches together, and from a verdict on the same terms." "推荐权重对初始权重，始终在最高一级测量。曲线及其 95% 区间由这些比赛以及同等条件下的最终检验共同估计。"
    plain_curve_note: "The recommended weights against the starting weights." "推荐权重对初始权重。"
    smoothed: "estimate, 95% band" "估计值及 95% 区间"
    single_matches(games): "match of {games}" "单场比赛（{games}）"
    verdict: "verdict" "最终检验"
    verdict_at(limit, games): "verdict: {limit}, {games}" "最终检验：{limit}，{games}"
    verdict_on_step(percent, limit, games): "verdict on {percent:.0}% of the change: {limit}, {games}" "最终检验（改动的 {percent:.0}%）：{limit}，{games}"
    win_rate: "win rate, %" "胜率（%）"
    fitness_title: "Fitness" "适应度"
    fitness_note: "Fitness is a member's strength in Elo over the starting weights, estimated from all games so far. Members pay for their mutations, so their mean lies below the learning curve. Scores are averaged over neighbouring generations." "适应度是个体相对初始权重的 Elo，由此前的全部对局估计。个体因变异而变弱，所以均值低于学习曲线。得分率为相邻几代的平均。"
    fitness: "fitness, Elo" "适应度（Elo）"
    best_fitness: "best fitness" "最佳适应度"
    mean_fitness: "mean fitness" "平均适应度"
    sparring_score: "score in sparring, %" "对陪练的得分率（%）"
    diversity: "Diversity" "多样性"
    diversity_note: "The standard deviation of each weight among a generation's candidates, averaged over the weights." "各权重在一代候选者中的标准差，再对所有权重取平均。"
    share_of_range: "% of range" "范围的 %"
    weights: "Weights" "权重"
    weights_note: "The recommended value of each weight, as the run went on. The grey line is its start." "各权重的推荐值随调优的变化。灰线为初始值。"
    movers_note(shown, all): "The {shown} of {all} tuned weights that moved furthest within their ranges. The grey line is the start." "{all} 个权重中，在各自范围内变化最大的 {shown} 个。灰线为初始值。"
    all_weights: "All tuned weights" "全部调优的权重"
    sampled_weights(stride): "One weight in every {stride}" "每 {stride} 个权重取一个"
    shift: "change from the start, % of range" "相对初始值的变化（范围的 %）"
    during_tuning: "During tuning" "调优过程"
    at_the_end: "At the end" "最终结果"
    mean_elo_note: "Mean strength against the starting weights, with its 95% interval across the seeds." "相对初始权重的平均棋力，附各随机种子间的 95% 区间。"
    mean_curve_note: "Mean strength against the starting weights, with its 95% interval across the seeds. The curves are estimated from all of their matches together; the verdicts are other matches, and no part of them." "相对初始权重的平均棋力，附各随机种子间的 95% 区间。曲线由其全部比赛共同估计；最终检验是另外的比赛，不计入曲线。"
    means_note: "Means over the seeds, with their 95% intervals." "各随机种子的均值，附 95% 区间。"
    heat_map: "Heat map" "热力图"
    heat_map_note(unit): "Mean strength against the starting weights at the end: {unit}." "结束时相对初始权重的平均棋力：{unit}。"
    match_note: "The first player's lead as the games came in, with its 95% interval." "第一位选手的领先幅度随对局数的变化，附 95% 区间。"
    is_accepted(hypothesis): "{hypothesis} is accepted" "接受 {hypothesis}"
    experiment_note: "Results are a's, and thin lines b's." "结果以 a 方计，细线为 b 方。"
    elo_of_a: "Elo of a" "a 的 Elo"
    games_won: "games won; the rest are drawn" "胜局数（其余为和棋）"
    nodes_a_move: "nodes a move" "每步节点数"
    ms_a_move: "ms a move" "每步毫秒数"
    ratings: "Ratings" "等级分"
    ratings_note: "Maximum-likelihood ratings, with their 95% intervals." "最大似然等级分，附 95% 区间。"
}
