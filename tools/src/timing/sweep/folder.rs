//! A sweep on disk: its plan, and one file for each finished point. Each is written whole, so a
//! sweep may be killed at any moment, and shards may share a folder.

use super::plan::Plan;
use super::point::Point;
use crate::io::failure::Failure;
use crate::io::input;
use crate::io::output::{self, Outputs, draft};
use crate::io::results::{self, Versioned};
use std::fs;
use std::path::{Path, PathBuf};

impl Versioned for Plan {
    const KIND: &'static str = "sweep plan";
    const FORMAT: u32 = 1;
}

pub struct Folder<'a>(pub &'a Path);

impl Folder<'_> {
    fn plan_path(&self) -> PathBuf {
        self.0.join("plan.json")
    }

    fn point_path(&self, number: usize) -> PathBuf {
        self.0.join(format!("point-{number}.json"))
    }

    /// Every file that the sweep may come to have.
    pub fn files(&self, plan: &Plan) -> impl Iterator<Item = PathBuf> {
        (0..plan.points()).map(|number| self.point_path(number)).chain([self.plan_path()])
    }

    /// Makes the folder this plan's, unless it is already another's.
    pub fn claim(&self, plan: &Plan) -> Result<(), Failure> {
        let folder = self.0.display();
        let refuse = |cause: String| Failure::bad_input(format!("cannot use `{folder}`: {cause}"));
        fs::create_dir_all(self.0).map_err(|cause| refuse(cause.to_string()))?;
        draft::discard_abandoned(self.0);
        // Asked first: another shard writes its plan before its points.
        let has_points = (0..plan.points()).any(|number| self.point_path(number).exists());
        if self.plan_path().exists() {
            let other = |parts| format!("it holds a sweep with other {parts}; name another --out");
            return differences(&self.plan()?, plan)
                .map_or(Ok(()), |parts| Err(refuse(other(parts))));
        } else if has_points {
            return Err(refuse("it holds points, but no plan.json that says of what".to_owned()));
        }
        results::write(Outputs::default().open(&self.plan_path())?, plan)
    }

    pub fn plan(&self) -> Result<Plan, Failure> {
        let plan: Plan = results::read(&self.plan_path())?;
        plan.fault().map_or(Ok(plan), |fault| Err(input::cannot_read(&self.plan_path(), fault)))
    }

    pub fn point(&self, number: usize) -> Result<Option<Point>, Failure> {
        let path = self.point_path(number);
        // A crash of the machine can leave a file empty, or full of zeros.
        let bytes = input::read_bounded(&path, input::LARGEST_TEXT);
        if bytes.is_ok_and(|bytes| bytes.iter().all(|&it| it == 0 || it.is_ascii_whitespace())) {
            output::warn(format_args!("`{}` is empty, so it counts as not played", path.display()));
            return Ok(None);
        }
        match path.exists().then(|| results::read::<Point>(&path)).transpose()? {
            Some(point) if point.number != number => {
                Err(input::cannot_read(&path, format!("it holds point {}", point.number)))
            }
            point => Ok(point),
        }
    }

    pub fn save(&self, point: &Point) -> Result<(), Failure> {
        results::write(Outputs::default().open(&self.point_path(point.number))?, point)
    }
}

/// The fields in which two plans differ, if any.
pub fn differences(one: &Plan, other: &Plan) -> Option<String> {
    let [one, other] = [one, other].map(|plan| serde_json::json!(plan));
    let differing = one.as_object()?.iter().filter(|(field, value)| other[field] != **value);
    let fields: Vec<_> = differing.map(|(field, _)| format!("`{field}`")).collect();
    (!fields.is_empty()).then(|| fields.join(", "))
}
