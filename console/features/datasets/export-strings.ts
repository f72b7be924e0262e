import { formatNumber } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'

export const exportStrings = defineStrings({
  en: {
    counting: 'Counting…',
    cases: (count: number) =>
      count === 0
        ? 'There are no cases to export.'
        : `The file will hold ${formatNumber(count)} ${count === 1 ? 'case' : 'cases'}.`,
    labels: (count: number) =>
      `${formatNumber(count)} settled ${count === 1 ? 'label' : 'labels'}.`,
    leftOut: (parts: string[]) => `Left out: ${parts.join(', ')}.`,
    reasons: {
      onHold: 'on hold',
      split: 'in another split',
      since: 'unchanged since that version',
      noExpectedAnswer: 'with no expected answer',
      attachments: 'with images, audio or files',
      waiting: 'waiting for a second opinion',
      disputed: 'in dispute',
    },
    references: (count: number) =>
      `In ${formatNumber(count)}, a reference stands in for an image, audio or a file.`,
    companions: 'Save beside it:',
    changed:
      'The cases have changed since your download. Download each file again, so that they match.',
  },
  zh: {
    counting: '正在统计…',
    cases: (count) =>
      count === 0 ? '没有可导出的用例。' : `文件将包含 ${formatNumber(count)} 个用例。`,
    labels: (count) => `${formatNumber(count)} 条已定标注。`,
    leftOut: (parts) => `未包含：${parts.join('，')}。`,
    reasons: {
      onHold: '个已搁置',
      split: '个属于其他划分',
      since: '个自该版本以来没有变化',
      noExpectedAnswer: '个没有期望答案',
      attachments: '个含有图片、音频或文件',
      waiting: '条在等待第二意见',
      disputed: '条存在分歧',
    },
    references: (count) => `其中 ${formatNumber(count)} 个用例的图片、音频或文件仅以引用代替。`,
    companions: '请保存在同一文件夹：',
    changed: '下载之后用例有了变化。请重新下载每个文件，使它们逐行对应。',
  },
})
