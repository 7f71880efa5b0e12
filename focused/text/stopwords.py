"""Words that say nothing about what a text is about."""

_ENGLISH = """
a about above after again against all also am an and any are as at be because been before being below
between both but by can could did do does doing down during each few for from further had has have having
he her here hers herself him himself his how however i if in into is it its itself just ll may me might
more most much must my myself no nor not now of off on once only or other others our ours out over own re
s same shall she should since so some such t than that the their theirs them themselves then there these
they this those though through thus to too under until up upon us ve very via was we were what when where
whether which while who whom whose why will with within without would yet you your yours
"""
_CHINESE = """
的 地 得 了 着 过 之 所 者 们 吗 呢 吧 啊 呀 哦 嘛 么 啦 和 与 及 或 并 且 而 但 却
则 即 若 如 因 故 虽 在 于 从 自 向 往 对 把 被 让 给 为 以 由 按 据 将 比 跟 同 到
至 是 有 无 不 没 未 也 都 就 才 又 再 还 已 曾 很 更 最 太 较 只 仅 能 会 可 要 应
该 需 请 我 你 您 他 她 它 这 那 哪 此 其 各 每 某 本 谁 个 些 一 等 上 下 中 内 里
前 后 时 来 去 说 做 我们 你们 他们 她们 它们 咱们 自己 大家 这个 那个 这些 那些 这样 那样
这种 那种 这里 那里 这么 那么 这是 哪些 哪里 什么 怎么 怎样 如何 为什么 其中 其他 其它 其余
各种 各位 各个 每个 一个 一些 一种 一样 一直 一定 一切 所有 任何 有些 以及 或者 并且 而且 但是
可是 然而 不过 因为 所以 因此 由于 如果 虽然 即使 无论 不仅 只要 只有 除了 于是 然后 从而 此外
另外 同时 还是 还有 就是 也是 都是 不是 只是 而是 没有 关于 对于 至于 根据 按照 通过 为了 随着
作为 以上 以下 以后 以前 以来 之后 之前 之间 之一 可以 可能 能够 应该 应当 必须 已经 曾经 正在
将要 非常 十分 更加 比较 甚至 是否 不能 不会 的话 等等 来说 如下 如此 进行 有关
"""

STOP_WORDS = frozenset((_ENGLISH + _CHINESE).split())

# Worth indexing, but too common in prose and in the furniture of sites to suggest as guide words.
_COMMONPLACE = """
able almost already although always among another around available back based became become called click
com come contact copyright day different due early either email even every example find first following
form found four general generally get given good great high home html http https include included including
information known large last later le least less like link little long made main make many modified name
near need never new next number often one page part people please possible rather said second see several
similar small sometimes still take three time two type typically updated use used using usually various
way well work www year
首页 正文 当前 位置 当前位置 发布 时间 发布时间 日期 来源 作者 编辑 责任编辑 点击 浏览 次数
浏览次数 附件 下载 关闭 打印 版权 版权所有 地址 电话 邮编 邮箱 联系 联系人 更多 详情 查看 上一篇
下一篇 上一条 下一条 上页 下页 尾页 相关 记者
"""

COMMONPLACE = frozenset(_COMMONPLACE.split())
