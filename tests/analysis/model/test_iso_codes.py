import pycountry

from analysis.model.iso_codes import COUNTRIES, LANGUAGES, SCRIPTS


def test_the_table_has_the_codes_that_pycountry_has():
    assert {it.alpha_2.lower(): it.name for it in pycountry.countries} == COUNTRIES
    assert {it.alpha_4.lower() for it in pycountry.scripts} == SCRIPTS
    spoken = [it for it in pycountry.languages if hasattr(it, "alpha_2")]
    assert {it.alpha_2: it.name.partition(" (")[0] for it in spoken} == LANGUAGES
