"""The words on the controls of a pager, as parts of regular expressions that JavaScript reads too.

Each stage puts together what it needs. A part may be a row of alternatives, without a group round it.
"""

PAGE = "[页頁]"

# The whole of a link's anchor.
_NEXT, _PREVIOUS, _FINAL = f"[下后後]一?{PAGE}", f"[上前]一?{PAGE}", f"最[后後]一?{PAGE}"
NEXT = f"{_NEXT}|next(?: page)?"
PREVIOUS = f"{_PREVIOUS}|prev(?:ious)?(?: page)?"
LAST = f"[尾末]一?{PAGE}|{_FINAL}|last"
RARE_LAST = f"最末一?{PAGE}|last page"
OLDER = "older"  # which "posts" or the like may follow

# The whole label of a control that a script runs. Its words may come from elements with no space between.
NEXT_CONTROL = rf"{_NEXT}|next\s?page|[加载載]{{2}}更多|点击加载(?:更多)?|load more"
MAYBE_NEXT_CONTROL = "next|查看更多"
PREVIOUS_CONTROL = rf"{_PREVIOUS}|prev(?:ious)?(?:\s?page)?"
END_CONTROL = f"[首尾末]{PAGE}|{_FINAL}|first|last"

# Among other words, where only the commonest spellings are safe.
IN_LINE = r"[上下尾末]一?页(?!面)|^\W*(?:Next|Previous)\W*$|Previous.{0,40}Next"

# Anywhere in a page's markup or code. Each begins with a fixed character, which `re` finds ten times as fast.
NEXT_IN_MARKUP = (f"下一?{PAGE}", "后一?页", "加载更多")
NEXT_IN_CODE = "页(?<=[下后一]页)"
ANY_IN_MARKUP = (r"页(?<=[下一\d>; 尾末后总]页)", "頁")
