import { defineStrings } from '../../platform/i18n.js'

export const exchangeStrings = defineStrings({
  en: {
    filledPrompt: 'Prompt as the model got it',
    questionGuessed: 'This question is a guess. Your app can state it in tellback.question.',
    guessed: 'This answer is a guess: several model calls replied, and the app named none.',
    chosen: 'A lead picked which call answers in traces like this one.',
    pick: 'Pick the call that users see',
    reach: 'It applies to all traces with these calls, past and future. Labels keep their text.',
    shownNow: 'Shown now',
    use: 'Use this call',
    undo: 'Undo the choice',
    saved: 'Saved. Traces like this one are being rebuilt.',
  },
  zh: {
    filledPrompt: '模型收到的提示词',
    questionGuessed: '这个问题是推测的。应用可以用 tellback.question 指明。',
    guessed: '这个回答是推测的：有多次模型调用给出了回复，而应用没有指明是哪一次。',
    chosen: '负责人已为这类追踪选定了给出回答的调用。',
    pick: '选择用户看到的调用',
    reach: '适用于过去和将来所有包含这些调用的追踪。标注保留各自的文本。',
    shownNow: '当前显示',
    use: '使用这次调用',
    undo: '撤销选择',
    saved: '已保存，正在重建这类追踪。',
  },
})
