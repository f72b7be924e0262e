import { defineStrings } from '../../../platform/i18n.js'

export const strings = defineStrings({
  en: {
    question: 'Is the system worse, or did the questions get harder?',
    against: (after: string, before: string) => `${after} against ${before}`,
    named: (rate: string) => `${rate}: `,
    neither: 'No sign of either',
    steady: (after: string, before: string) =>
      `No rate moved beyond noise, comparing ${after} with ${before}.`,
    noBaseline:
      'There is too little traffic in one of the two periods to compare them. Try a shorter period if your traces began recently.',
    verdicts: {
      mix: {
        worse: 'The questions got harder',
        better: 'The questions got easier',
        neither: 'The traffic changed',
      },
      within: {
        worse: 'The system got worse',
        better: 'The system got better',
        neither: 'Changed within segments',
      },
      either: 'The traffic or the system',
      notWithin: 'No sign that the system changed',

      too_little_data: 'Too little data',
      feedback_only: 'Withheld',
    },
    causes: {
      mix: 'From the traffic mix',
      within: 'From change within segments',
      both: 'From the traffic mix and change within segments',
      none: 'Within noise',
    },
    mix: 'Traffic mix',
    within: 'Within segments',
    change: 'Whole change',
    groups: { signals: 'Signals', thumbs: 'Thumbs', outcomes: 'Outcomes' },
    shareOf: {
      answers: 'of answers',
      conversations: 'of conversations',
      scores: 'of scores',
      calls: 'of calls',
    },
    thumbs:
      'Few users vote, and those who do are not typical. Read thumbs as a trend beside their response rate, not as a quality score.',
    why: 'What changed',
    before: 'Before',
    after: 'After',
    reset: 'Reset',
    share: 'Share of traffic',
    rate: 'Rate',
    effect: 'Effect',
    arrivals: 'Took over between the periods',
    isNew: 'New',
    empty: 'No traffic in this period',
    emptyText:
      'Rates appear as traces arrive. Try a longer period, another environment or fewer filters.',
    quiet: 'No signals in this period',
    quietText: (answers: string) => `There were ${answers}, and none had a signal or an outcome.`,
  },
  zh: {
    question: '是系统变差了，还是问题变难了？',
    against: (after, before) => `${after} 对比 ${before}`,
    named: (rate) => `${rate}：`,
    neither: '两者都没有迹象',
    steady: (after, before) =>
      `比较了 ${after}与之前的 ${before}，所有比率的变化都在正常波动范围内。`,
    noBaseline:
      '两个时间段中有一个流量太少，无法比较。如果最近才开始发送追踪，请试试更短的时间段。',
    verdicts: {
      mix: { worse: '问题变难了', better: '问题变简单了', neither: '流量构成变了' },
      within: { worse: '系统变差了', better: '系统变好了', neither: '细分内部有变化' },
      either: '可能是流量，也可能是系统',
      notWithin: '没有迹象表明系统有变化',

      too_little_data: '数据太少',
      feedback_only: '不予显示',
    },
    causes: {
      mix: '来自流量构成',
      within: '来自细分内部',
      both: '来自流量构成和细分内部',
      none: '属于正常波动',
    },
    mix: '流量构成',
    within: '细分内部',
    change: '总变化',
    groups: { signals: '信号', thumbs: '赞与踩', outcomes: '业务结果' },
    shareOf: { answers: '占回答', conversations: '占对话', scores: '占评分', calls: '占调用' },
    thumbs: '投票的用户很少，也不具代表性。请结合参与率看赞踩的趋势，不要把它当作质量分数。',
    why: '变化的原因',
    before: '之前',
    after: '之后',
    reset: '重置',
    share: '流量占比',
    rate: '比率',
    effect: '影响',
    arrivals: '两个时间段之间的更替',
    isNew: '新增',
    empty: '这段时间没有流量',
    emptyText: '追踪到达后就会显示比率。试试更长的时间段、其他环境，或减少筛选条件。',
    quiet: '这段时间没有信号',
    quietText: (answers) => `共有 ${answers}，都没有信号或业务结果。`,
  },
})
