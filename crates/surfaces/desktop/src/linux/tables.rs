//! Reads a grid by rows: those on screen, or as many as a limit allows.

use super::bus::{ACCESSIBLE, COMPONENT, Object, TABLE};
use super::tree::{Branch, Setting, Walk};
use crate::desk::{Element, Kind, MOST_CELLS};
use futures_util::future::join_all;
use tokio::join;

const MOST_COLUMNS: i32 = 40;
const MOST_CELLS_AT_A_GLANCE: i32 = 400;

impl Walk<'_> {
    /// Its headers, then its rows. `None` if it does not answer as a table.
    pub async fn table(&self, table: &Object, setting: Setting) -> Option<Vec<Branch>> {
        let bus = self.bus;
        let (rows, columns) =
            join!(bus.get::<i32>(table, TABLE, "NRows"), bus.get::<i32>(table, TABLE, "NColumns"));
        let (rows, columns) = (rows?, columns?.clamp(1, MOST_COLUMNS));
        let most = if self.wants_hidden { MOST_CELLS as i32 } else { MOST_CELLS_AT_A_GLANCE } / columns;
        let first = if rows > most {
            self.first_row_shown(table).await.unwrap_or(0).clamp(0, rows - most)
        } else {
            0
        };
        // In Qt, a corner comes before them.
        let headers = join_all((0..=columns).map(|index| self.header(table, index, setting)));
        let records =
            join_all((first..rows.min(first + most)).map(|row| self.row(table, row, columns, setting)));
        let (headers, records) = join!(headers, records);
        Some(headers.into_iter().chain(records).flatten().collect())
    }

    async fn first_row_shown(&self, table: &Object) -> Option<i32> {
        const BELOW_HEADERS: i32 = 32;
        let bus = self.bus;
        let rect = bus.extents(table).await?;
        let spot = (rect.x + rect.width.min(200) / 2, rect.y + BELOW_HEADERS, 0_u32);
        let cell: Object = bus.call(table, COMPONENT, "GetAccessibleAtPoint", &spot).await?;
        let index: i32 = bus.call(&cell, ACCESSIBLE, "GetIndexInParent", &()).await?;
        Some(bus.call::<i32>(table, TABLE, "GetRowAtIndex", &index).await? - 1)
    }

    async fn header(&self, table: &Object, index: i32, setting: Setting) -> Option<Branch> {
        let header = self.bus.child(table, index).await?;
        let is_header = matches!(
            self.bus.role(&header).await?,
            atspi::Role::ColumnHeader | atspi::Role::TableColumnHeader
        );
        if is_header { self.read(&header, Setting { is_record: true, ..setting }).await } else { None }
    }

    async fn row(&self, table: &Object, row: i32, columns: i32, setting: Setting) -> Option<Branch> {
        let bus = self.bus;
        let cell = |column: i32| async move {
            let cell: Object = bus.call(table, TABLE, "GetAccessibleAt", &(row, column)).await?;
            Some((bus.states(&cell).await?, cell))
        };
        let cells: Vec<_> = join_all((0..columns).map(cell)).await.into_iter().flatten().collect();
        if !self.wants_hidden && !cells.iter().any(|(states, _)| setting.shows(*states)) {
            return None;
        }
        let setting = Setting { is_record: true, ..setting };
        let read = cells.iter().map(|(states, cell)| self.read_in(cell, *states, setting));
        let children: Vec<Branch> = join_all(read).await.into_iter().flatten().collect();
        // A row is no object, so it borrows its first cell's id from the far end of the range.
        let id = u64::MAX - children.first()?.element.id;
        Some(Branch { element: Element { id, kind: Kind::Row, ..Element::default() }, children })
    }
}
