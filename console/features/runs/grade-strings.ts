import { formatNumber, formatShare, plural } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'

export const gradeStrings = defineStrings({
  en: {
    title: 'Grade answers',
    gradeUnchecked: (count: number) => `Grade ${formatNumber(count)} unchecked`,
    checkJudge: 'Check the judge',
    grade: 'Grade',
    overrule: 'Overrule',
    lists: { unchecked: 'Unchecked', judged: 'Graded by the judge', graded: 'Graded by people' },
    place: (at: number, total: number) => `${formatNumber(at)} of ${formatNumber(total)}`,
    agreement: (agreed: number, compared: number) =>
      `The judge and people agree on ${formatNumber(agreed)} of ${plural(compared, 'answer')} (${formatShare(agreed / compared)})`,
    back: 'Back to the results',
    next: 'Next',
    previous: 'Previous',
    undo: 'Undo',
    takeBack: 'Remove grade',
    end: 'No more answers in this list',
    endText: 'A grade stays with its case, so the same answer gets it in every run, and in CI.',
    answer: 'This run’s answer',
    approved: 'Approved answer',
    gradedBy: {
      people: 'Graded by people',
      checks: 'Graded by checks',
      judge: 'Graded by the judge',
    },
    verdictBy: (verdict: string, by: string) => `${verdict}, by ${by}`,
    agrees: 'Agrees with the judge',
    overrules: 'Overrules the judge',
    inFile: (status: string) => `In the run file: ${status}`,
    otherAttempts: 'Other attempts did not pass, and a grade covers only this answer.',
    unableText: {
      passes_bad:
        'Its checks or the judge passed the case’s own bad answer, so it stays out of the gate until a person grades it.',
      fails_good:
        'Its checks or the judge failed the case’s approved answer, so it stays out of the gate until a person grades it.',
    },
    cannotGrade:
      'This cannot be graded: it has no answer, or its case is gone, retired or on hold.',
    masked: 'Masking changed this answer, so its grade counts in runs stored here, but not in CI.',
    dropped: (count: number) => `The case was full, so it lost ${plural(count, 'older grade')}.`,
  },
  zh: {
    title: '为回答评分',
    gradeUnchecked: (count) => `为 ${formatNumber(count)} 个未检查的回答评分`,
    checkJudge: '核对评判器',
    grade: '评分',
    overrule: '改判',
    lists: { unchecked: '未检查', judged: '评判器已评', graded: '人工已评' },
    place: (at, total) => `第 ${formatNumber(at)} 个，共 ${formatNumber(total)} 个`,
    agreement: (agreed, compared) =>
      `评判器与人工在 ${formatNumber(compared)} 个回答中有 ${formatNumber(agreed)} 个一致（${formatShare(agreed / compared)}）`,
    back: '返回结果',
    next: '下一个',
    previous: '上一个',
    undo: '撤销',
    takeBack: '移除评分',
    end: '此列表中没有更多回答',
    endText: '评分随用例保存，相同的回答在每次运行和 CI 中都会沿用。',
    answer: '本次运行的回答',
    approved: '认可的回答',
    gradedBy: { people: '由人工评定', checks: '由检查评定', judge: '由评判器评定' },
    verdictBy: (verdict, by) => `${by} 评为${verdict}`,
    agrees: '与评判器一致',
    overrules: '推翻了评判器的结论',
    inFile: (status) => `运行文件中：${status}`,
    otherAttempts: '其他尝试未通过，而评分只针对这一个回答。',
    unableText: {
      passes_bad: '检查或评判器放过了此用例自己的错误回答，因此在人工评分前不计入门禁。',
      fails_good: '检查或评判器否定了此用例认可的回答，因此在人工评分前不计入门禁。',
    },
    cannotGrade: '无法评分：没有回答，或其用例已删除、停用或暂停。',
    masked: '脱敏改动了此回答，因此评分只对保存在这里的运行有效，对 CI 无效。',
    dropped: (count) => `此用例的评分已满，已移除 ${count} 条较早的评分。`,
  },
})
