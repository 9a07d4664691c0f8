//! A kernel's two programs as the bodies of the engine's `covers`, `prepare` and `finish`.

use serde::Serialize;

use crate::emit::statements::Text;
use crate::kernel::evaluation::Code;
use crate::program::code::{Kind, Op, Program, Step, Value};

/// `let name = value;` for each pair, and then the result.
#[derive(Serialize)]
struct Block {
    statements: Vec<(String, String)>,
    result: String,
}

#[derive(Serialize)]
pub struct Methods {
    covers: String,
    prepare: Vec<(String, String)>,
    /// The values that `prepare` hands to `finish`, beside the row.
    stage: Vec<String>,
    /// The start of `finish`, and its end with and without fused operations.
    common: Vec<(String, String)>,
    fused: Block,
    unfused: Block,
}

pub fn methods(fused: &Code, unfused: &Code) -> Methods {
    let program = &fused.program;
    let covers = print(program, fused.covers).1;
    let (steps, _) = print(program, program.result());
    let prepare = steps
        .into_iter()
        .filter(|(place, ..)| *place < fused.finish)
        .map(|(_, name, value)| (name, value));
    let needed = program.needs(program.result());
    let is_handed_on = |&place: &usize| {
        let later = program.steps.iter().zip(&needed).skip(fused.finish);
        let is_used = later
            .filter(|(_, needed)| **needed)
            .any(|(step, _)| step.operands.contains(&Value(place)));
        is_used && matches!(program.steps[place].kind, Kind::Float(_))
    };
    let stage =
        (0..fused.finish).filter(is_handed_on).filter_map(|place| program.names[place].clone());
    let [mut fused_end, mut unfused_end] = [fused, unfused].map(|code| {
        let (steps, result) = print(&code.program, code.program.result());
        let late = steps.into_iter().filter(|(place, ..)| *place >= code.finish);
        Block { statements: late.map(|(_, name, value)| (name, value)).collect(), result }
    });
    let shared = fused_end
        .statements
        .iter()
        .zip(&unfused_end.statements)
        .take_while(|(a, b)| a == b)
        .count();
    unfused_end.statements.drain(..shared);
    Methods {
        covers,
        prepare: prepare.collect(),
        stage: stage.collect(),
        common: fused_end.statements.drain(..shared).collect(),
        fused: fused_end,
        unfused: unfused_end,
    }
}

/// The place, name and text of each named step that `result` needs, and the text of `result`.
fn print(program: &Program, result: Value) -> (Vec<(usize, String, String)>, String) {
    let needed = program.needs(result);
    let (mut texts, mut statements) = (Vec::<Text>::new(), Vec::new());
    for (place, step) in program.steps[..=result.0].iter().enumerate() {
        let operands =
            [0, 1, 2].map(|k| step.operands.get(k).map(|v| texts[v.0].clone()).unwrap_or_default());
        let mut text = expression(program, step, operands);
        if let Some(name) =
            program.names[place].as_ref().filter(|_| needed[place] && place != result.0)
        {
            statements.push((place, name.clone(), text.0));
            text = Text(name.clone(), false);
        }
        texts.push(text);
    }
    (statements, texts.pop().unwrap_or_default().0)
}

/// In the engine a bit pattern travels as a float, and `c` holds the row's columns.
fn expression(program: &Program, step: &Step, [a, b, c]: [Text; 3]) -> Text {
    let simple = |text: String| Text(text, false);
    let infix = |symbol: &str| Text(format!("{} {symbol} {}", a.operand(), b.operand()), true);
    let method =
        |name: &str, arguments: &str| simple(format!("{}.{name}({arguments})", a.operand()));
    match step.op {
        Op::Argument => simple("x".to_owned()),
        Op::Number(x) => simple(format!("x.splat({})", program.float_type.literal(x))),
        Op::Integer(n) => simple(format!("x.pattern({n:#x})")),
        Op::Add => infix("+"),
        Op::Subtract => infix("-"),
        Op::Multiply => infix("*"),
        Op::MultiplyAdd => method("mul_add", &format!("{}, {}", b.0, c.0)),
        Op::SumError => {
            let [a, b, sum] = [&a, &b, &c].map(Text::operand);
            Text(format!("({a} - ({sum} - ({sum} - {a}))) + ({b} - ({sum} - {a}))"), true)
        }
        Op::ProductError => simple(format!("engine::Sum::product({}, {}).tail", a.0, b.0)),
        Op::Abs => method("abs", ""),
        Op::FlipSign => method("flip_sign", &b.0),
        Op::AtMost => method("at_most", &b.0),
        Op::AtLeast => method("at_least", &b.0),
        Op::Less => method("lt", &b.0),
        Op::LessOrEqual => method("le", &b.0),
        Op::Both => infix("&"),
        Op::Select => simple(format!("V::select_shared({}, {}, {})", a.0, b.0, c.0)),
        Op::Pattern | Op::FromPattern => a.clone(),
        Op::AddBits => method("add_bits", &b.0),
        Op::AndBits => method("and_bits", &b.0),
        Op::OrBits => method("or_bits", &b.0),
        Op::XorBits => method("xor_bits", &b.0),
        Op::ShiftLeft(count) => method("shl_bits", &count.to_string()),
        Op::ShiftRight(count) => method("shr_bits", &count.to_string()),
        Op::Row { .. } => simple(format!("engine::Row::new({})", a.0)),
        Op::Load(column) => simple(format!("c[{column}]")),
        op => unreachable!("no kernel has {op:?}"),
    }
}
