"""The demo shop's range and its prose, the same on every run."""

import random

RANGE = {
    "Green tea": ["Sencha", "Gyokuro", "Dragon Well", "Genmaicha", "Jasmine Pearls", "Hojicha"],
    "Black tea": ["Assam", "Darjeeling", "Keemun", "Earl Grey", "Lapsang Souchong", "Ceylon"],
    "Oolong": ["Tieguanyin", "Da Hong Pao", "Milk Oolong", "Dong Ding", "Phoenix Dancong"],
    "Teaware": ["Glass Teapot", "Iron Kettle", "Bamboo Whisk", "Tasting Cups", "Tin Caddy"],
}
ARTICLES = [
    *("A spring in Uji", "Why water matters", "Cold brewing", "Storing leaves", "First flush"),
    *("Reading a tea label", "Gongfu at home", "Tea with cheese", "Our first harvest"),
    *("How we buy", "Roasting by hand", "Opening the shop"),
]

_SUBJECTS = ("The first cup", "A second steeping", "This year's lot", "The dry leaf", "The finish")
_VERBS = ("brings", "suggests", "opens with", "settles into", "leans towards", "gives way to")
_QUALITIES = (
    *("soft", "bright", "toasted", "cool", "sweet", "mineral", "smoky", "ripe", "fresh"),
    *("buttery", "dark", "delicate", "malty", "wild", "warm", "green", "dried", "spiced"),
)
_NOTES = (
    *("apricot", "chestnut", "cocoa", "orchid", "hay", "honey", "pine", "plum", "seaweed"),
    *("caramel", "melon", "cedar", "barley", "lemon", "almond", "moss", "fig", "pepper"),
)


def prose(topic: str, sentences: int = 14) -> str:
    """Return made-up tasting notes, which are always the same for one topic."""
    pick = random.Random(topic).choice

    def note() -> str:
        return f"{pick(_QUALITIES)} {pick(_NOTES)}"

    return " ".join(
        f"{pick(_SUBJECTS)} {pick(_VERBS)} {note()}, {note()} and {note()}."
        for _ in range(sentences)
    )


def slug(name: str) -> str:
    """Return the name as a part of a path."""
    return name.lower().replace(" ", "-")
