import { formatNumber } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'

export const similarStrings = defineStrings({
  en: {
    likeIt: (count: number) => `and ${formatNumber(count)} like it`,
    title: 'Label similar items together',
    text: 'Tick the ones that deserve the same label as the answer under review.',
    all: 'Tick all that are shown',
    chosen: (count: number) => `${formatNumber(count)} ticked`,
    none: 'No similar item is waiting any more',
    noAnswer: 'No answer',
    verdict: 'Verdict',
    apply: (count: number) =>
      count === 0 ? 'Label together' : `Label this and ${formatNumber(count)} more`,
    done: (count: number) => `${formatNumber(count)} items labelled`,
    leftOut: (count: number, because: string) => `${formatNumber(count)} left out: ${because}.`,
    because: {
      labelled: 'already labelled by you',
      skipped: 'skipped by you',
      held: 'a colleague is reviewing',
      closed: 'no longer waiting',
      outside_queue: 'not in this queue',
    },
  },
  zh: {
    likeIt: (count) => `还有 ${formatNumber(count)} 条类似的`,
    title: '一并标注类似的条目',
    text: '勾选应与当前回答使用相同标注的条目。',
    all: '勾选已显示的全部条目',
    chosen: (count) => `已勾选 ${formatNumber(count)} 条`,
    none: '已没有待审核的类似条目',
    noAnswer: '没有回答',
    verdict: '结论',
    apply: (count) => (count === 0 ? '一并标注' : `标注这条及另外 ${formatNumber(count)} 条`),
    done: (count) => `已标注 ${formatNumber(count)} 条`,
    leftOut: (count, because) => `${formatNumber(count)} 条未标注：${because}。`,
    because: {
      labelled: '你已标注过',
      skipped: '你已跳过',
      held: '同事正在审核',
      closed: '已不在等待审核',
      outside_queue: '不在此队列中',
    },
  },
})
