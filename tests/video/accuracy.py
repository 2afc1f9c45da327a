"""The accuracy command runs, on clips that are easy to tell apart."""

import re
import unittest
from xml.etree import ElementTree

from clips import Case


class Accuracy(Case):
    def test_all_tables_and_plots(self):
        tables = self.run_program("data", "--seeds", "1", "--plots", ".",
                                  program="NLDS_ACCURACY").stdout
        self.assertIn("| geodesic | 9/9 (100.0%) |", tables)
        self.assertIn("| EMD | 9 | 9.0 | 100.0% | 90.00% |", tables)
        self.assertIn("| none | 9 | 9.0 | 100.0% |", tables)
        self.assertEqual(len(re.findall(r"\| [6-9] \| [6-9].0 \| [\d.]+% \|\n", tables)), 17)
        self.assertIn("| all | 9 | 9 |", tables)
        self.assertIn("| dense | 9 | ", tables)
        self.assertGreater(float(re.search(r"\| mean \| ([\d.]+)%", tables)[1]), 60)
        curves = [len(ElementTree.parse(plot).findall("{*}polyline"))
                  for plot in sorted(self.folder.glob("*.svg"))]
        self.assertEqual(curves, [4, 4, 2])


unittest.main()
