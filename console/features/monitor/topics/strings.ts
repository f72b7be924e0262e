import { formatNumber } from '../../../platform/format.js'
import { defineStrings } from '../../../platform/i18n.js'

export const strings = defineStrings({
  en: {
    title: 'New and growing topics',
    basis: (after: number, before: number) =>
      `From a random sample, one question a conversation: ${formatNumber(after)} in this period and ${formatNumber(before)} in the one before.`,
    isNew: 'New',
    growing: 'Growing',
    before: 'Before',
    after: 'This period',
    examples: 'Example questions',
    none: 'No topic is growing beyond noise',
    too_few_questions: 'Too few questions to compare',
    tooFewText: 'Choose a longer period or fewer filters.',
    not_sampled: 'This period is too large to sample',
    notSampledText: 'Outside production, choose a shorter period.',
  },
  zh: {
    title: '新出现和增长中的话题',
    basis: (after, before) =>
      `来自随机样本，每个对话取一个问题：本时段 ${formatNumber(after)} 个，上一时段 ${formatNumber(before)} 个。`,
    isNew: '新出现',
    growing: '增长中',
    before: '上一时段',
    after: '本时段',
    examples: '示例问题',
    none: '没有话题的增长超出随机波动',
    too_few_questions: '问题太少，无法比较',
    tooFewText: '请选择更长的时段或减少筛选条件。',
    not_sampled: '此时段的数据太多，无法抽样',
    notSampledText: '在生产环境之外，请选择更短的时段。',
  },
})
