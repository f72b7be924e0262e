import { formatNumber, plural } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'

export const strings = defineStrings({
  en: {
    filters: 'Filters',
    period: 'Period',
    periods: {
      day: 'Last 24 hours',
      week: 'Last 7 days',
      fortnight: 'Last 14 days',
      month: 'Last 30 days',
      quarter: 'Last 90 days',
    },
    custom: 'Between…',
    days: {
      disorder: 'The first day must not be after the last.',
      first: (period: string) => `${period}: first day`,
      last: (period: string) => `${period}: last day`,
    },
    environment: 'Environment',
    notProduction: 'Not production',
    addFilter: 'Filter by segment',
    split: 'Split',
    noSplit: 'No split',
    splitBy: (segment: string) => `Split by ${segment}`,
    remove: (filter: string) => `Remove ${filter}`,
    cappedGroup: (segment: string) => `${segment} (capped: not every value is kept apart)`,
    ignored: (names: string) => `Past the limit on segments, so not charted: ${names}`,
    zone: (zone: string) => `Times in ${zone}`,
    counted: {
      answers: (count: number) => plural(count, 'answer'),
      conversations: (count: number) => plural(count, 'conversation'),
      scores: (count: number) => plural(count, 'score'),
    },
    withheld: 'Withheld',
    withheldTitle: 'Rates are withheld',
    withheldText:
      'Only traces with feedback are held for this traffic, so a rate would mislead. Send every trace, or a sample with its weight.',
    none: 'Not set, or past the cap',
  },
  zh: {
    filters: '筛选',
    period: '时间段',
    periods: {
      day: '最近 24 小时',
      week: '最近 7 天',
      fortnight: '最近 14 天',
      month: '最近 30 天',
      quarter: '最近 90 天',
    },
    custom: '自定义…',
    days: {
      disorder: '开始日期不能晚于结束日期。',
      first: (period) => `${period}：开始日期`,
      last: (period) => `${period}：结束日期`,
    },
    environment: '环境',
    notProduction: '非生产环境',
    addFilter: '按细分筛选',
    split: '拆分',
    noSplit: '不拆分',
    splitBy: (segment) => `按 ${segment} 拆分`,
    remove: (filter) => `移除 ${filter}`,
    cappedGroup: (segment) => `${segment}（已达上限，部分取值未单独统计）`,
    ignored: (names) => `超出细分数量上限，没有图表：${names}`,
    zone: (zone) => `时区：${zone}`,
    counted: {
      answers: (count) => `${formatNumber(count)} 条回答`,
      conversations: (count) => `${formatNumber(count)} 个对话`,
      scores: (count) => `${formatNumber(count)} 个评分`,
    },
    withheld: '不予显示',
    withheldTitle: '比率不予显示',
    withheldText:
      '这部分流量只保存了带反馈的追踪，算出的比率会有误导。请发送全部追踪，或发送带权重的抽样。',
    none: '未设置或超出上限',
  },
})
