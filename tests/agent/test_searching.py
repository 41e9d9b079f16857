"""Which of the two searches answers a short message, and how surely."""


async def test_a_described_product_comes_before_the_faq_on_its_subject(shop):
    assert "Boom Portable Speaker" in (await shop.say("bluetooth speaker")).text


async def test_an_answer_comes_before_a_product_that_is_only_mentioned(shop):
    assert "firmware" in (await shop.say("update watch")).text


async def test_a_brief_question_is_answered(shop):
    assert "We ship to the United States" in (await shop.say("/faq delivery to Canada")).text


async def test_a_neighbour_is_offered_as_one(shop):
    near, meant = await shop.say("/product gift wrap"), await shop.say("/product gift card")
    assert "nearest" in near.text
    assert "Talk to a person" in near.labels
    assert "nearest" not in meant.text


async def test_a_limit_in_another_currency_is_not_applied_and_the_reply_says_so(shop):
    foreign = await shop.say("/product laptop under ¥5000")
    assert "haven't applied your limit" in foreign.text and "Atlas" in foreign.text
    assert "your limit" not in (await shop.say("/product laptop under $5000")).text
