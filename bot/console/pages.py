"""The console's frame and its menu.

Labels, captions and notices take Markdown. So text from customers, files or a model goes only into
`st.text`, a table or an input's value, or through `literal`.
"""

from functools import partial

import streamlit as st

from bot.console import audit, chat, faq, overview, unanswered, upload
from bot.console.shop import Shop
from db.database import OUTAGE, cause
from db.errors import OwnerError

PAGES = (
    ("Overview", "bar_chart", overview.page),
    ("Playground", "forum", chat.page),
    ("Unanswered", "help", unanswered.page),
    ("FAQ", "menu_book", faq.page),
    ("Upload", "upload_file", upload.page),
    ("Audit trail", "history", audit.page),
)
DEMO = "**Demo shop with invented history.** Nothing here is real, and nothing is kept."


def draw(shop: Shop) -> None:
    # Without an icon of its own, the browser's tab would ask Google for the page's.
    st.set_page_config("shopclerk", "🛍️", layout="wide", initial_sidebar_state=220)
    page = st.navigation(
        [
            st.Page(
                partial(content, shop),
                title=title,
                icon=f":material/{icon}:",
                url_path=title.split()[0].lower(),
            )
            for title, icon, content in PAGES
        ]
    )
    st.sidebar.text(shop.settings.shop_name or "shopclerk")
    if shop.demo:
        st.warning(DEMO)
    st.header(page.title, anchor=False)
    try:
        page.run()
    except (OwnerError, *OUTAGE) as error:
        st.error("That did not work.")
        st.text(str(error) if isinstance(error, OwnerError) else cause(error))
