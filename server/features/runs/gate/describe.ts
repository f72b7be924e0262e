import type { Language } from '../../../contract/monitor.js'
import { JUDGE_LINE, type GateVerdict } from '../../../contract/runs.js'

const points = (share: number) => Number((share * 100).toFixed(1))
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`

type Sentences = Record<GateVerdict['reason'], (verdict: GateVerdict) => string>

const PINS = {
  en: {
    datasetHash: 'they ran different cases (the dataset hashes differ)',
    judgeVersion: 'different judges graded them',
    source: 'different tools applied the checks',
    repeats: 'they repeated each case a different number of times',
  },
  zh: {
    datasetHash: '运行的用例不同（数据集哈希不同）',
    judgeVersion: '评判器版本不同',
    source: '执行检查的工具不同',
    repeats: '每个用例的重复次数不同',
  },
}

const flipsEn = ({ cases, passed, regressions, fixes }: GateVerdict) =>
  cases === 0
    ? 'No case was graded in both runs.'
    : `Of ${counted(cases, 'case')}, ${passed} passed: ${regressions} regressed and ${fixes} improved.`
const flipsZh = ({ cases, passed, regressions, fixes }: GateVerdict) =>
  cases === 0
    ? '没有用例在两次运行中都得到评定。'
    : `${cases} 个用例中 ${passed} 个通过：${regressions} 个退步，${fixes} 个改善。`

const widerEn = ({ passingMargin }: GateVerdict) =>
  passingMargin
    ? ` These cases would pass a margin of ${points(passingMargin)} points (--margin ${passingMargin}).`
    : ''
const widerZh = ({ passingMargin }: GateVerdict) =>
  passingMargin
    ? `现有用例只能证明退步不超过 ${points(passingMargin)} 个百分点（--margin ${passingMargin}）。`
    : ''

const en: Sentences = {
  no_regression: (verdict) => `Pass: no graded case regressed. ${flipsEn(verdict)}`,
  regressed: (verdict) => `Worse: in strict mode, any regression fails. ${flipsEn(verdict)}`,
  unchecked: (verdict) =>
    `No verdict: ${counted(verdict.unchecked, 'case')} went unchecked in one run or both. ${flipsEn(verdict)}`,
  unable: (verdict) =>
    `No verdict: ${verdict.unable} cases are unable to tell good from bad, which is more than were graded. Mend their checks, or use a better judge. ${flipsEn(verdict)}`,
  nothing_graded: () => 'No verdict: no case was graded in both runs.',
  within_margin: (verdict) =>
    `Pass: no more than ${points(verdict.margin)} points worse, at 95% confidence. ${flipsEn(verdict)}`,
  beyond_margin: (verdict) =>
    `Worse than the baseline, and not shown to be within ${points(verdict.margin)} points. ${flipsEn(verdict)}`,
  critical_failed: (verdict) =>
    `Worse: ${counted(verdict.critical.length, 'critical case')} did not pass. ${flipsEn(verdict)}`,
  critical_not_run: ({ critical }) =>
    `No verdict: ${counted(critical.length, 'critical case')} could not be run or checked.`,
  errors: (verdict) =>
    `No verdict: ${counted(verdict.errors, 'case')} ended in an error, or went missing, in one run or both. ${flipsEn(verdict)}`,
  incomparable: ({ differences }) =>
    `These runs cannot be compared: ${differences.map((pin) => PINS.en[pin]).join(', and ')}. Run the baseline again.`,
  too_few: (verdict) =>
    `Too few cases to tell: about ${verdict.needed} would be needed for a margin of ${points(verdict.margin)} points.${widerEn(verdict)} For a small regression suite, use strict mode (--mode strict). ${flipsEn(verdict)}`,
}

const zh: Sentences = {
  no_regression: (verdict) => `通过：已评定的用例均未退步。${flipsZh(verdict)}`,
  regressed: (verdict) => `变差：严格模式下，任何退步都不通过。${flipsZh(verdict)}`,
  unchecked: (verdict) =>
    `无法判定：${verdict.unchecked} 个用例在至少一次运行中未检查。${flipsZh(verdict)}`,
  unable: (verdict) =>
    `无法判定：${verdict.unable} 个用例无法分辨好坏，多于已评定的用例。请修正其检查项，或换用更好的评判器。${flipsZh(verdict)}`,
  nothing_graded: () => '无法判定：没有用例在两次运行中都得到评定。',
  within_margin: (verdict) =>
    `通过：在 95% 置信度下，退步不超过 ${points(verdict.margin)} 个百分点。${flipsZh(verdict)}`,
  beyond_margin: (verdict) =>
    `比基线差，且无法证明差距在 ${points(verdict.margin)} 个百分点以内。${flipsZh(verdict)}`,
  critical_failed: (verdict) =>
    `变差：${verdict.critical.length} 个关键用例未通过。${flipsZh(verdict)}`,
  critical_not_run: ({ critical }) => `无法判定：${critical.length} 个关键用例无法运行或无法检查。`,
  errors: (verdict) =>
    `无法判定：${verdict.errors} 个用例在至少一次运行中出错或缺失。${flipsZh(verdict)}`,
  incomparable: ({ differences }) =>
    `这两次运行无法比较：${differences.map((pin) => PINS.zh[pin]).join('；')}。请重新运行基线。`,
  too_few: (verdict) =>
    `用例太少，无法判定：${points(verdict.margin)} 个百分点的容差约需 ${verdict.needed} 个用例。${widerZh(verdict)}小型回归用例集请使用严格模式（--mode strict）。${flipsZh(verdict)}`,
}

const CAVEATS = {
  en: {
    errors: (count: number) => ` Errors or missing: ${count}.`,
    unchecked: (count: number) => ` Unchecked: ${count}.`,
    ungraded: (count: number) => ` Marked as passed, but not wholly graded: ${count}.`,
    unable: (count: number) => ` Left out as unable to tell good from bad: ${count}.`,
  },
  zh: {
    errors: (count: number) => `另有 ${count} 个用例出错或缺失。`,
    unchecked: (count: number) => `另有 ${count} 个用例未检查。`,
    ungraded: (count: number) => `其中 ${count} 个标为通过，但并未完整评定。`,
    unable: (count: number) => `另有 ${count} 个用例无法分辨好坏，未计入。`,
  },
}

const JUDGE_ADVICE = {
  en: ` To grade rubrics, add this line to tellback.yaml and make both runs again: ${JUDGE_LINE}`,
  zh: `要评定评分细则，请在 tellback.yaml 中加入这一行，并重做两次运行：${JUDGE_LINE}`,
}

export function describeVerdict(verdict: GateVerdict, language: Language): string {
  const sentence = { en, zh }[language][verdict.reason](verdict)
  if (verdict.reason === 'incomparable') return sentence
  const caveats = (['errors', 'unchecked', 'ungraded', 'unable'] as const)
    .filter((kind) => verdict[kind] > 0 && kind !== verdict.reason)
    .map((kind) => CAVEATS[language][kind](verdict[kind]))
  return sentence + caveats.join('') + (verdict.needsJudge ? JUDGE_ADVICE[language] : '')
}
