import { defineStrings } from '../../../platform/i18n.js'

export const strings = defineStrings({
  en: {
    mean: 'Mean',
    worst: 'Worst 5%',
    reach: { up: 'or higher', down: 'or lower' },
    worse: { up: 'Higher is worse', down: 'Lower is worse' },
    distribution: (score: string) => `Distribution of ${score}`,
    bar: (values: string, share: string) => `${values}: ${share} of scores`,
    score: 'Score',
    overTime: 'Over time',
    empty: 'No scores in this period',
    emptyText:
      'Numeric scores that your app or a judge sends with a trace appear here, with their distribution and their worst 5%.',
  },
  zh: {
    mean: '平均值',
    worst: '最差 5%',
    reach: { up: '及以上', down: '及以下' },
    worse: { up: '越高越差', down: '越低越差' },
    distribution: (score) => `${score} 的分布`,
    bar: (values, share) => `${values}：占评分的 ${share}`,
    score: '评分',
    overTime: '随时间的变化',
    empty: '这段时间没有评分',
    emptyText: '应用或评判模型随追踪发送的数值评分会显示在这里，包括分布和最差的 5%。',
  },
})
