use super::*;
use crate::content::document::xml_tree::XmlTree;

#[test]
fn omml() {
    let cases = [
        ("{2}<f><num>{1}</num><den>{2}</den></f>", "2 1/2"),
        ("<f><num>{a+b}</num><den>{2a}</den></f>{c}", "(a+b)/(2a) c"),
        ("<rad><deg/><e>{x}</e></rad>{+}<rad><deg>{3}</deg><e>{y}</e></rad>", "sqrt(x)+root(3, y)"),
        ("<sSubSup><e><d><e>{a+b}</e></d></e><sub>{i}</sub><sup>{n-1}</sup></sSubSup>", "(a+b)_i^(n-1)"),
        ("<sSup><e>{(a)+(b)}</e><sup>{2}</sup></sSup>", "((a)+(b))^2"),
        (r#"<nary><naryPr><chr val="∑"/></naryPr><sub>{i=1}</sub><sup>{n}</sup><e>{i}</e></nary>"#, "∑_(i=1)^n i"),
        ("<func><fName>{sin}</fName><e><acc><e>{x}</e></acc></e></func>", "sin(hat(x))"),
        ("<d><e><m><mr><e>{1}</e><e>{0}</e></mr><mr><e>{0}</e><e>{1}</e></mr></m></e></d>", "(1, 0; 0, 1)"),
        ("<del>{4}</del><ins>{5}</ins>", "~~4~~5"),
    ];
    for (content, expected) in cases {
        let xml = format!("<oMath>{}</oMath>", content.replace('{', "<r><t>").replace('}', "</t></r>"));
        assert_eq!(format_omml(XmlTree::parse(xml.as_bytes()).unwrap().root()), expected);
    }
}

#[test]
fn mathml() {
    let cases = [
        ("<semantics><mfrac><mn>3</mn><mn>4</mn></mfrac><annotation>3 over 4</annotation></semantics>", "3/4"),
        ("<mi>n</mi><mo>=</mo><msup><mn>10</mn><mn>6</mn></msup><mi>m</mi>", "n=10^6 m"),
        ("<mi>sin</mi><mi>x</mi><mo>+</mo><msqrt><mn>2</mn><mi>y</mi></msqrt>", "sin x+sqrt(2y)"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>", "^14 C"),
    ];
    for (content, expected) in cases {
        let xml = format!("<math>{content}</math>");
        assert_eq!(format_mathml(XmlTree::parse(xml.as_bytes()).unwrap().root()), expected);
    }
}
