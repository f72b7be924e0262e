import type { CanaryFinding, Driver, Explanation, Language } from '../../../contract/monitor.js'

const MOST_NAMED = 2

/** Rare failures need a second decimal to be told apart. */
function figure(share: number): string {
  const size = Math.abs(share) * 100
  return size.toFixed(size > 0 && size < 0.1 ? 2 : 1)
}
const percent = (share: number | null) => `${figure(share ?? 0)}%`
const signed = (change: number) => `${change < 0 ? '−' : '+'}${figure(change)}`

const en = {
  gap: ' ',
  and: '; ',
  too_little_data: 'There is too little data to compare these periods.',
  feedback_only: 'Only traces with feedback are held, so there is no rate to compare.',
  moved: (from: string, to: string, change: number) =>
    `From ${from} to ${to} (${signed(change)} points).`,
  none: 'That is within noise.',
  mix: (who: string) =>
    `The traffic changed, not the system: ${who}. Like for like, the rate is within noise.`,
  within: (where: string) => `The traffic mix does not explain it: like for like, ${where}.`,
  both: (mix: number, who: string, within: number, where: string) =>
    `Two things changed. The traffic mix gives ${signed(mix)} points: ${who}. ` +
    `Like for like gives ${signed(within)}: ${where}.`,
  named: ({ segment, value }: Driver) =>
    value === null ? `traffic with no listed ${segment}` : `${segment} “${value}”`,
  isNew: (name: string, share: string, rate: string) =>
    `${name} is new, at ${share} of traffic, with a rate of ${rate}`,
  shifted: (name: string, from: string, to: string, rate: string) =>
    `${name}, with a rate of ${rate}, went from ${from} to ${to} of traffic`,
  ownRate: (name: string, from: string, to: string) => `${name} went from ${from} to ${to}`,
  replaced: (what: string) => `There is no like-for-like traffic to compare: ${what}.`,
  everywhere: (change: number) =>
    `the rate ${change < 0 ? 'fell' : 'rose'}, and no one segment stands out`,
  arrived: (name: string, share: string, rate: string) =>
    `${name} now serves ${share}, with a rate of ${rate}`,
  either: (one: string, other: string) =>
    `It may be the traffic or the system, as they changed together: ${one}; and ${other}.`,
  meanwhile: (what: string) => `Meanwhile, ${what}.`,
  figures: (from: string, to: string, cases: number) => `${from} to ${to} on ${cases} cases`,
  system: (figures: string) => `The canary got worse too, from ${figures}, so the system changed.`,
  inputs: (figures: string) => `The canary held, going from ${figures}, so the inputs changed.`,
  fellAlone: (figures: string) => `The canary fell, however, from ${figures}.`,
  cannotTell: (why: string) => `The canary cannot tell: ${why}.`,
  untold: {
    no_runs: 'it has no run in one of the periods',
    unreachable: 'its target is unreachable',
    other_version: 'it ran another dataset version, judge or host before',
    unclear: 'its cases show neither a fall nor that it held',
  },
  mixMoved: (who: string) => `In the traffic mix, ${who}.`,
  segmentsMoved: (where: string) => `Within segments, ${where}.`,
  uncovered: 'A fault that no canary case covers would look the same.',
}

const zh: typeof en = {
  gap: '',
  and: '；',
  too_little_data: '数据太少，无法比较这两个时段。',
  feedback_only: '只保存了带反馈的追踪，因此没有可比较的比率。',
  moved: (from, to, change) => `从 ${from} 变为 ${to}（${signed(change)} 个百分点）。`,
  none: '这在正常波动范围内。',
  mix: (who) => `变的是流量，不是系统：${who}。同类流量的比率在正常波动范围内。`,
  within: (where) => `流量构成无法解释这一变化：在同类流量中，${where}。`,
  both: (mix, who, within, where) =>
    `两方面都变了。流量构成带来 ${signed(mix)} 个百分点：${who}。` +
    `同类流量带来 ${signed(within)} 个百分点：${where}。`,
  named: ({ segment, value }) =>
    value === null ? `未列出 ${segment} 的流量` : `${segment}“${value}”`,
  isNew: (name, share, rate) => `${name}是新出现的，占流量的 ${share}，比率为 ${rate}`,
  shifted: (name, from, to, rate) => `${name}的比率为 ${rate}，其流量占比从 ${from} 变为 ${to}`,
  ownRate: (name, from, to) => `${name}从 ${from} 变为 ${to}`,
  replaced: (what) => `没有可供比较的同类流量：${what}。`,
  everywhere: (change) => `比率${change < 0 ? '下降' : '上升'}，但没有哪个细分特别突出`,
  arrived: (name, share, rate) => `${name}现在承担 ${share} 的流量，比率为 ${rate}`,
  either: (one, other) => `流量和系统同时变化，原因可能是其中任何一个：${one}；而${other}。`,
  meanwhile: (what) => `与此同时，${what}。`,
  figures: (from, to, cases) => `${cases} 个用例的通过率从 ${from} 变为 ${to}`,
  system: (figures) => `金丝雀也变差了（${figures}），因此变的是系统。`,
  inputs: (figures) => `金丝雀没有下降（${figures}），因此变的是输入。`,
  fellAlone: (figures) => `不过，金丝雀下降了（${figures}）。`,
  cannotTell: (why) => `金丝雀无法判断：${why}。`,
  untold: {
    no_runs: '其中一个时段没有运行记录',
    unreachable: '无法连接其目标',
    other_version: '此前运行的是另一个数据集版本、评判模型或主机',
    unclear: '其用例既不能说明下降，也不能说明持平',
  },
  mixMoved: (who) => `在流量构成上，${who}。`,
  segmentsMoved: (where) => `在各细分内部，${where}。`,
  uncovered: '如果故障不在金丝雀用例的覆盖范围内，表现也会如此。',
}

function canarySentence(canary: CanaryFinding, words: typeof en): string[] {
  const { state, verdict, before, after, cases } = canary
  const figures = words.figures(percent(before), percent(after), cases)
  if (state === 'down') return [verdict ? words.system(figures) : words.fellAlone(figures)]
  if (verdict === null) return []
  const held = state === 'flat' || state === 'up'
  return [held ? words.inputs(figures) : words.cannotTell(words.untold[state])]
}

/** It does not name the rate, which stands beside it wherever it is shown. */
export function sentenceOf(found: Omit<Explanation, 'sentence'>, language: Language): string {
  const words = { en, zh }[language]
  const { canary, cause } = found
  const ofCanary = canary ? canarySentence(canary, words) : []
  if (found.unknown) return [words[found.unknown], ...ofCanary].join(words.gap)
  const list = (drivers: Driver[], say: (name: string, driver: Driver) => string) =>
    drivers
      .slice(0, MOST_NAMED)
      .map((driver) => say(words.named(driver), driver))
      .join(words.and)

  const who = list(found.mixDrivers, (name, { isNew, before, after }) =>
    before.count === 0
      ? words.isNew(name, percent(after.share), percent(after.rate))
      : words.shifted(
          name,
          percent(before.share),
          percent(after.share),
          percent((isNew ? after : before).rate),
        ),
  )
  const serves = (name: string, { after }: Driver) =>
    words.arrived(name, percent(after.share), percent(after.rate))
  const standouts = list(found.withinDrivers, (name, driver) =>
    driver.before.share === 0
      ? serves(name, driver)
      : words.ownRate(name, percent(driver.before.rate), percent(driver.after.rate)),
  )
  const where = standouts || words.everywhere(found.within)
  const isNamed = found.withinDrivers.some(({ before }) => before.share === 0)
  const arrived = isNamed ? '' : list(found.arrivals, serves)
  const suspects = arrived ? [words.meanwhile(arrived)] : []
  const rivals = list(found.rivals, serves)
  const causes = {
    none: [words.none],
    mix: [rivals ? words.either(who, rivals) : words.mix(who)],
    within: [rivals ? words.replaced(rivals) : words.within(where), ...suspects],
    both: [words.both(found.mix, who, found.within, where), ...suspects],
  }
  const moved = words.moved(percent(found.before.value), percent(found.after.value), found.change)
  const canaryDecides =
    cause !== 'none' && (canary?.state === 'down' || canary?.verdict === 'inputs')
  if (!canaryDecides) return [moved, ...causes[cause], ...ofCanary].join(words.gap)

  // The canary gives the conclusion, and the segments only what they saw, so the two cannot clash.
  const seen = [
    cause !== 'within' && words.mixMoved(who),
    cause !== 'mix' && !rivals && words.segmentsMoved(where),
    rivals && words.meanwhile(rivals),
    ...(cause !== 'mix' && !rivals ? suspects : []),
    canary.verdict === 'inputs' && (cause !== 'mix' || rivals) && words.uncovered,
  ]
  return [moved, ...ofCanary, ...seen.filter(Boolean)].join(words.gap)
}
