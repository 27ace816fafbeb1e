"""The works that the methods paragraph cites."""

from pcareport.compose.view import View

_REFERENCES = {
    "bartlett": "Bartlett, M. S. (1950). Tests of significance in factor analysis. British Journal "
    "of Statistical Psychology, 3, 77–85.",
    "cattell": "Cattell, R. B. (1966). The scree test for the number of factors. Multivariate "
    "Behavioral Research, 1, 245–276.",
    "efron": "Efron, B., & Tibshirani, R. J. (1993). An Introduction to the Bootstrap. "
    "Chapman & Hall.",
    "promax": "Hendrickson, A. E., & White, P. O. (1964). Promax: A quick method for rotation to "
    "oblique simple structure. British Journal of Statistical Psychology, 17, 65–70.",
    "horn": "Horn, J. L. (1965). A rationale and test for the number of factors in factor "
    "analysis. Psychometrika, 30, 179–185.",
    "hubert": "Hubert, M., Rousseeuw, P. J., & Vanden Branden, K. (2005). ROBPCA: A new approach "
    "to robust principal component analysis. Technometrics, 47, 64–79.",
    "jolliffe": "Jolliffe, I. T. (2002). Principal Component Analysis (2nd ed.). Springer.",
    "josse": "Josse, J., & Husson, F. (2012). Handling missing values in exploratory multivariate "
    "data analysis methods. Journal de la Société Française de Statistique, 153(2), 79–99.",
    "varimax": "Kaiser, H. F. (1958). The varimax criterion for analytic rotation in factor "
    "analysis. Psychometrika, 23, 187–200.",
    "kaiser": "Kaiser, H. F. (1960). The application of electronic computers to factor analysis. "
    "Educational and Psychological Measurement, 20, 141–151.",
    "kmo": "Kaiser, H. F. (1974). An index of factorial simplicity. Psychometrika, 39, 31–36.",
}


def cited(view: View) -> list[str]:
    analysis = view.analysis
    method = analysis.rotation.method if analysis.rotation else None
    unused = {
        "bartlett": not analysis.adequacy,
        "kmo": not analysis.adequacy,
        "efron": not analysis.stability,
        "promax": method != "promax",
        "varimax": method != "varimax",
        "horn": view.unscaled,
        "hubert": not analysis.unusual,
        "josse": not analysis.imputer,
    }
    return [text for key, text in _REFERENCES.items() if not unused.get(key)]
