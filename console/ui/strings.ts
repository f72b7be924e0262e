import { defineStrings } from '../platform/i18n.js'

/** Words that any page may need. */
export const commonStrings = defineStrings({
  en: {
    cancel: 'Cancel',
    close: 'Close',
    unsaved: 'What you typed is not saved.',
    keepEditing: 'Keep editing',
    discard: 'Discard',
    changedMeanwhile:
      'Not saved, because someone else changed this. Save again to compare and choose.',
    save: 'Save',
    retry: 'Try again',
    loading: 'Loading',
    failed: 'This could not be loaded',
    image: 'Image',
    removeFilter: (filter: string) => `Remove ${filter}`,
  },
  zh: {
    cancel: '取消',
    close: '关闭',
    unsaved: '你输入的内容尚未保存。',
    keepEditing: '继续编辑',
    discard: '放弃',
    changedMeanwhile: '未保存：其他人已修改此内容。再次保存即可对比并选择。',
    save: '保存',
    retry: '重试',
    loading: '正在加载',
    failed: '加载失败',
    image: '图片',
    removeFilter: (filter) => `移除 ${filter}`,
  },
})
