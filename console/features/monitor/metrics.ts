import type { SignalKind } from '../../../server/contract/signals.js'
import type { OUTCOMES } from '../../../server/contract/traces.js'
import { formatDollars, formatNumber } from '../../platform/format.js'
import { defineStrings, language } from '../../platform/i18n.js'
import { ownKindName, scoreName } from '../judges/names.js'

const words = defineStrings({
  en: {
    names: {
      re_ask: 'Re-ask',
      abandon: 'Abandon',
      handoff: 'Handoff',
      thumb_down: 'Thumbs-down',
      thumb_up: 'Thumbs-up',
      voted: 'Thumbs response rate',
      copy: 'Copy',
      truncated: 'Truncation',
      refusal: 'Refusal',
      tool_error: 'Tool error',
      timeout: 'Timeout',
      retry: 'Retry',
      parse_error: 'Parse error',
      context_overflow: 'Context overflow',
      correction: 'Correction',
      frustration: 'Frustration',
      regenerate: 'Regenerate',
      stop: 'Stop',
      apology: 'Apology',
      repeated_answer: 'Repeated answer',
      model_error: 'Model error',
      low_score: 'Low score',
      resolved: 'Resolved',
      converted: 'Converted',
      refunded: 'Refunded',
      traffic: 'Answers',
      latency_p50: 'Latency, p50',
      latency_p95: 'Latency, p95',
      tokens: 'Tokens',
      cost: 'Cost',
    },
    missed: { resolved: 'Not resolved', converted: 'Not converted', refunded: 'Not refunded' },
    segments: { model: 'model', promptVersion: 'prompt version' },
    mean: (score: string) => `${score}, mean`,
    worst: (score: string) => `${score}, worst 5%`,
    points: (amount: string) => `${amount} pts`,
  },
  zh: {
    names: {
      re_ask: '再次提问',
      abandon: '中途离开',
      handoff: '转人工',
      thumb_down: '点踩',
      thumb_up: '点赞',
      voted: '赞踩参与率',
      copy: '复制',
      truncated: '截断',
      refusal: '拒答',
      tool_error: '工具出错',
      timeout: '超时',
      retry: '重试',
      parse_error: '解析失败',
      context_overflow: '上下文超长',
      correction: '纠正',
      frustration: '不满',
      regenerate: '重新生成',
      stop: '中止',
      apology: '道歉',
      repeated_answer: '重复回答',
      model_error: '模型出错',
      low_score: '低分',
      resolved: '已解决',
      converted: '已转化',
      refunded: '已退款',
      traffic: '回答数',
      latency_p50: '延迟 p50',
      latency_p95: '延迟 p95',
      tokens: 'Token 数',
      cost: '成本',
    },
    missed: { resolved: '未解决', converted: '未转化', refunded: '未退款' },
    segments: { model: '模型', promptVersion: '提示词版本' },
    mean: (score) => `${score} 平均值`,
    worst: (score) => `${score} 最差 5%`,
    points: (amount) => `${amount} 百分点`,
  },
})

// Short nouns for a chart. The review screen says the same kinds in sentences.
const NAMES = new Map(Object.entries(words.names satisfies Record<SignalKind, string>))
const SEGMENT_NAMES = new Map(Object.entries(words.segments))
const outcomes: typeof OUTCOMES = ['resolved', 'converted', 'refunded']
const TOTALS = new Set(['traffic', 'tokens', 'cost'])
const AMOUNTS = new Set([...TOTALS, 'latency_p50', 'latency_p95'])

const inFormat = (value: number, options: Intl.NumberFormatOptions) =>
  value.toLocaleString(language, options)

/** The score that a metric such as `score_mean:accuracy` is about. */
export function scoreOf(metric: string): string | undefined {
  return /^score_(?:mean|worst):(.+)$/s.exec(metric)?.[1]
}

export function isOutcome(metric: string): metric is (typeof OUTCOMES)[number] {
  return outcomes.some((outcome) => outcome === metric)
}

export function isRate(metric: string): boolean {
  return !AMOUNTS.has(metric) && scoreOf(metric) === undefined
}

/** A sum, which grows for as long as its step lasts. */
export function isTotal(metric: string): boolean {
  return TOTALS.has(metric)
}

export function metricName(metric: string): string {
  const score = scoreOf(metric)
  if (score === undefined) return NAMES.get(metric) ?? ownKindName(metric)
  const name = scoreName(score)
  return metric.startsWith('score_mean') ? words.mean(name) : words.worst(name)
}

export function missedName(outcome: string): string {
  return isOutcome(outcome) ? words.missed[outcome] : outcome
}

export function segmentName(segment: string): string {
  return SEGMENT_NAMES.get(segment) ?? segment
}

export function formatRate(rate: number): string {
  const digits = rate > 0 && rate < 0.001 ? 2 : 1
  return inFormat(rate, {
    style: 'percent',
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  })
}

function formatLatency(ms: number): string {
  const [amount, unit] = ms < 1000 ? [ms, 'millisecond'] : [ms / 1000, 'second']
  return inFormat(amount, { style: 'unit', unit, maximumSignificantDigits: 3 })
}

function formatCost(dollars: number): string {
  const digits = Math.abs(dollars) < 0.1 ? { maximumSignificantDigits: 2 } : {}
  return formatDollars(dollars, digits)
}

export function formatValue(metric: string, value: number | null): string {
  if (value === null) return '–'
  if (isRate(metric)) return formatRate(value)
  if (metric === 'cost') return formatCost(value)
  if (metric === 'traffic') return formatNumber(Math.round(value))
  if (metric === 'tokens')
    return inFormat(value, { notation: 'compact', maximumSignificantDigits: 3 })
  if (metric.startsWith('latency')) return formatLatency(value)
  return inFormat(value, { maximumSignificantDigits: 3 })
}

/** A difference between two rates, in percentage points. */
export function formatPoints(change: number): string {
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 }
  const amount = inFormat(100 * change, { signDisplay: 'exceptZero', ...digits })
  return words.points(amount.replace('-', '−'))
}
